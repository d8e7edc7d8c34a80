import { TollgateError } from '@tollgate/types';
import { listOf } from '@tollgate/types/internal';
import { z } from 'zod';

const MAX_MESSAGES = 10_000;
const MAX_PARTS = 10_000;

/** The members of the AI SDK's parts that are read here. Each kind of part has only some. */
const Part = z.object({
  type: z.string(),
  text: z.string().optional(),
  url: z.string().optional(),
  mediaType: z.string().optional(),
  filename: z.string().optional(),
  toolCallId: z.string().optional(),
  state: z.string().optional(),
  approval: z
    .object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() })
    .optional(),
});

const Message = z.object({
  id: z.string(),
  role: z.string(),
  parts: listOf(Part, MAX_PARTS),
  metadata: z.unknown().optional(),
});
export type Message = z.infer<typeof Message>;

/** What `useChat` posts. The journal is the history, so only the last message is read. */
export const ChatRequest = z.object({
  id: z.string(),
  messages: listOf(Message, MAX_MESSAGES),
  trigger: z.string().optional(),
  messageId: z.string().optional(),
  attributes: z
    .never("a chat's body comes from its user, so send them in the header Tollgate-Attributes")
    .optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

/** An assistant message's metadata: its execution, and how far into the journal it reaches. */
export const Bookmark = z.object({ executionId: z.string(), sequence: z.int().nonnegative() });
export type Bookmark = z.infer<typeof Bookmark>;

export const textOf = ({ parts }: Message): string =>
  parts.flatMap(({ type, text = '' }) => (type === 'text' ? [text] : [])).join('\n\n');

/** A message's files. One that is only an address is refused: this server fetches nothing. */
export function filesOf({ parts }: Message): { bytes: Buffer; mimeType?: string; name?: string }[] {
  const files = parts.filter(({ type }) => type === 'file');
  return files.map(({ url = '', mediaType, filename }) => {
    const heading = /^data:[^,]*;base64,/.exec(url)?.[0];
    if (!heading) throw new TollgateError('attachment_invalid', 'Send each file as a data URL.');
    const bytes = Buffer.from(url.slice(heading.length), 'base64');
    return { bytes, mimeType: mediaType || undefined, name: filename };
  });
}
