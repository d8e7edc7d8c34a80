import { hash } from 'node:crypto';
import { answerInChat, sayInChat, sessionIdOf } from '@tollgate/host/internal/callers';
import type { Caller, ChatTurn, Executions } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import type { Attributes } from '@tollgate/types';
import { Bookmark, filesOf, textOf } from './messages.ts';
import type { ChatRequest, Message } from './messages.ts';

/** The part of a turn that answers one post. */
export interface Reply extends ChatTurn {
  /** The assistant message that it adds to. Without one, it is a new message. */
  readonly continued?: Message;
}

const invalid = (problem: string): TollgateError =>
  new TollgateError('request_invalid', `messages: ${problem}`);

/** Stores what a chat's last message says. An assistant's comes back with the user's approvals. */
export async function take(
  executions: Executions,
  caller: Caller,
  { id, messages, trigger, messageId }: ChatRequest,
  attributes: Attributes,
): Promise<Reply> {
  const message = messages.at(-1);
  if (message?.role === 'user') {
    const edited = messageId === message.id ? 'edited' : undefined;
    return sayInChat(executions, caller, {
      sessionId: sessionIdOf(caller, `chat-${id}`),
      key: hash('sha256', message.id).slice(0, 24),
      text: textOf(message),
      attachments: filesOf(message),
      attributes,
      again: trigger === 'regenerate-message' ? 'regenerated' : edited,
    });
  }
  if (message?.role !== 'assistant')
    throw invalid('the last one must be from the user or the assistant.');
  const bookmark = Bookmark.safeParse(message.metadata).data;
  if (!bookmark) throw invalid("keep the last message's metadata as it was sent.");
  const answers = message.parts.flatMap(({ state, approval }) =>
    state === 'approval-responded' && approval ? [approval] : [],
  );
  const turn = await answerInChat(executions, caller, { ...bookmark, attributes, answers });
  return { turn, after: bookmark.sequence, continued: message };
}
