import type { Execution } from '../runner/execution.ts';
import { plainMessage, textOf } from '../state/history.ts';

const MAX_RECENT_MESSAGES = 50;

/** A session with no past of its own starts from its conversation's. Only words and taint carry over. */
export async function loadConversation({ run, sessions }: Execution): Promise<void> {
  const { state, turn, writer } = run;
  if (turn.terms.conversationId === undefined || turn.spent.steps > 0) return;
  if (
    state.history.entries.some(
      ({ message, isSummary }) => message.role === 'assistant' || isSummary,
    )
  )
    return;
  const recent = await sessions.conversation.loadRecent(run.operation(), MAX_RECENT_MESSAGES);
  const messages = recent.flatMap((message) => {
    const text = textOf(message).toWellFormed();
    return message.role === 'tool' || text.trim() === '' ? [] : plainMessage(message.role, text);
  });
  // A store may not keep the mark, so only a message that still has it is known to be clean.
  const tainted = recent.some((message) => message.tainted !== false);
  if (messages.length > 0)
    writer.record({ type: 'history_supplied', from: 'conversation', messages, tainted });
}

/** The turn's id is the key, so a resume after a crash adds nothing twice. */
export async function saveConversation(
  { run, sessions }: Execution,
  answer: string,
): Promise<void> {
  const { terms, turnId, opening } = run.turn;
  if (terms.conversationId === undefined) return;
  await run.writer.flush();
  const asked = opening ? [plainMessage('user', opening.text)] : [];
  const { tainted } = run.state;
  const messages = [...asked, plainMessage('assistant', answer)].map((message) => ({
    ...message,
    tainted,
  }));
  await sessions.conversation.append(run.operation(), {
    idempotencyKey: `${run.state.sessionId}:${turnId}`,
    messages,
  });
}
