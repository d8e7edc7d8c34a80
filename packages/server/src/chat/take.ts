import { isUtf8 } from 'node:buffer';
import { answerInChat, hasRole, ownChat, sayInChat } from '@tollgate/host/internal/callers';
import type { Caller, Chat, ChatAddress, ChatReply, Said } from '@tollgate/host/internal/callers';
import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { MAX_ITEMS } from '@tollgate/types/internal';
import type { Services } from '../http/route.ts';
import { requestIdOf } from './chunks.ts';
import { fileIn } from './history.ts';
import { Bookmark, ONLY_FILES, textOf } from './messages.ts';
import type { ChatRequest, Message } from './messages.ts';

/** A decoder that is missing is the server's fault. */
const BAD_IMAGE = /^tool_image_(?!decoder_missing)/;

/** What answers one post. */
export interface Reply extends ChatReply {
  /** The assistant message that it adds to. Without one, it is a new message. */
  readonly continued?: Message;
}

const invalid = (problem: string): TollgateError =>
  new TollgateError('request_invalid', `messages: ${problem}`);

/** A photo is checked as a tool's image is. Its sender gets one code for any file, and so its message. */
function asAttachmentFault(error: unknown): never {
  const isImages = error instanceof TollgateError && BAD_IMAGE.test(error.code);
  throw isImages ? new TollgateError('attachment_invalid', error.message) : error;
}

/** This server fetches nothing, so an address must be one that the chat's history gave. */
async function bytesAt(
  runtime: Runtime,
  caller: Caller,
  chat: Chat,
  url = '',
): Promise<Uint8Array> {
  const heading = /^data:[^,]*;base64,/.exec(url)?.[0];
  if (heading) return Buffer.from(url.slice(heading.length), 'base64');
  const file = await fileIn(runtime, caller, chat, url.slice(url.lastIndexOf('/') + 1));
  if (file) return file.bytes;
  throw new TollgateError('attachment_invalid', 'Send each file as a data URL.');
}

type Content = Pick<Said, 'text' | 'attachments'>;

/** A text file counts, since the model is sent all of it with every later message. */
const lengthOf = ({ text, attachments }: Content): number =>
  attachments
    .filter(({ bytes, mimeType }) => mimeType !== 'application/pdf' && isUtf8(bytes))
    .reduce((sum, { bytes }) => sum + new TextDecoder().decode(bytes).length, text.length);

async function contentOf(
  { runtime, customers: { maxMessageCharacters } }: Services,
  caller: Caller,
  chat: Chat,
  message: Message,
): Promise<Content> {
  const text = textOf(message).toWellFormed();
  const files = message.parts.filter(({ type }) => type === 'file');
  if (files.length > MAX_ITEMS.attachments)
    throw invalid(`one has at most ${MAX_ITEMS.attachments} files.`);
  const attachments = await Promise.all(
    files.map(async ({ url, mediaType, filename: name }) => {
      const bytes = await bytesAt(runtime, caller, chat, url);
      return { bytes, mimeType: mediaType || undefined, name };
    }),
  );
  if (lengthOf({ text, attachments }) > maxMessageCharacters && !hasRole(caller, 'run')) {
    const advice = `A message has at most ${maxMessageCharacters} characters, with its text files. Shorten it.`;
    throw new TollgateError('message_too_long', advice);
  }
  return { text: files.length > 0 && text.trim() === '' ? ONLY_FILES : text, attachments };
}

/** Stores what a chat's last message says. An assistant's comes back with the user's approvals. */
export async function take(
  services: Services,
  caller: Caller,
  address: ChatAddress,
  { messages, message = messages?.at(-1), trigger, messageId }: ChatRequest,
): Promise<Reply> {
  const { executions, runtime } = services;
  if (message?.role === 'user') {
    const chat = await ownChat(runtime, caller, address);
    const edited = messageId === message.id ? 'edited' : undefined;
    return sayInChat(executions, caller, chat, {
      ...(await contentOf(services, caller, chat, message)),
      id: message.id,
      attributes: address.attributes,
      again: trigger === 'regenerate-message' ? 'regenerated' : edited,
    }).catch(asAttachmentFault);
  }
  if (message?.role !== 'assistant')
    throw invalid('the last one must be from the user or the assistant.');
  const bookmark = Bookmark.safeParse(message.metadata).data;
  if (!bookmark) throw invalid("keep the last message's metadata as it was sent.");
  const answers = message.parts.flatMap(({ state, approval }) =>
    state === 'approval-responded' && approval ? { ...approval, id: requestIdOf(approval.id) } : [],
  );
  const { turnId } = await answerInChat(executions, caller, address, {
    ...bookmark,
    answers,
  });
  return {
    key: message.id,
    rest: { turnId, after: bookmark.sequence },
    continued: message,
  };
}
