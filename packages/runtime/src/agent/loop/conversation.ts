import type { ConversationMessage } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import type { Json } from '@tollgate/types';
import { AttachmentReference } from '@tollgate/types/internal';
import { z } from 'zod';
import { plainMessage, textOf } from '../../state/history.ts';
import { withDescriptions } from '../../state/wording.ts';
import type { Execution } from '../execution.ts';
import { copyInto } from '../media/attachments.ts';
import type { Run } from '../run.ts';
import { historyToSupply } from '../supplied-history.ts';
import type { Brought } from '../supplied-history.ts';

const MAX_RECENT_MESSAGES = 50;
const ELSEWHERE = 'It stayed in the session that it was sent to.';

const Attachments = z.object({ from: SessionId, references: z.array(AttachmentReference) });

/** Whoever can add to a conversation can name any session, so only its own sessions give files. */
async function broughtBy({ store, turn }: Run, stored: ConversationMessage): Promise<Brought[]> {
  const text = textOf(stored).toWellFormed();
  if (stored.role === 'tool' || text.trim() === '') return [];
  const wordsOnly = [{ message: plainMessage(stored.role, text) }];
  const attachments = Attachments.safeParse(stored.attachments).data;
  if (!attachments || stored.role !== 'user') return wordsOnly;
  const source = await store.peekIfSound(attachments.from);
  const isSent = [...(source?.turns.values() ?? [])].some(
    ({ terms, attachments: sent }) =>
      terms.conversationId === turn.terms.conversationId &&
      attachments.references.every(({ id }) => sent.some((one) => one.id === id)),
  );
  if (!isSent) return wordsOnly;
  const words = text.replace(withDescriptions('', attachments.references, ELSEWHERE), '');
  return [{ message: plainMessage('user', words), attachments }];
}

/** A session with no past of its own starts from its conversation's. Words, files and taint carry over. */
export async function loadConversation(execution: Execution): Promise<void> {
  const { run, writer, state, turn, sessions } = execution;
  if (turn.terms.conversationId === undefined || turn.spent.steps > 0) return;
  const { entries } = state.history;
  if (entries.some(({ message, isSummary }) => message.role === 'assistant' || isSummary)) return;
  const recent = await sessions.conversation.loadRecent(run.operation(), MAX_RECENT_MESSAGES);
  const brought = (await Promise.all(recent.map((stored) => broughtBy(run, stored)))).flat();
  // A store may not keep the mark, so only a message that still has it is known to be clean.
  const tainted = recent.some((message) => message.tainted !== false);
  if (brought.length === 0) return;
  const files = brought.map(({ attachments }) => attachments);
  await copyInto(run.store.blobs, state.sessionId, files);
  writer.record({ ...historyToSupply(brought), from: 'conversation', tainted });
}

/** The turn's id is the key, so a resume after a crash adds nothing twice. */
export async function saveConversation(execution: Execution, answer: string): Promise<void> {
  const { run, writer, state, turn, sessions } = execution;
  const { terms, turnId, opening, attachments } = turn;
  if (terms.conversationId === undefined) return;
  await writer.flush();
  const { sessionId, tainted } = state;
  const files = { from: sessionId, references: attachments };
  const asked = opening && {
    ...plainMessage('user', withDescriptions(opening.text, attachments, ELSEWHERE)),
    // JSON has no `undefined`, which a reference has for a name that was not given.
    ...(attachments.length > 0 && { attachments: JSON.parse(JSON.stringify(files)) as Json }),
  };
  const said = [...(asked ? [asked] : []), plainMessage('assistant', answer)];
  await sessions.conversation.append(run.operation(), {
    idempotencyKey: `${sessionId}:${turnId}`,
    messages: said.map((message) => ({ ...message, tainted })),
  });
}
