import { faultIn } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { EventOf, RuntimeEvent, SessionId } from '@tollgate/types';
import type { SessionStore } from './session-store.ts';
import type { SessionWriter } from './session-writer.ts';
import { withSession } from './with-session.ts';

const WRAPPING_DEPTH = 16;

/** An application's own record. It is signed with the rest, and no model is shown it. */
export type Note = Pick<EventOf<'note'>, 'topic' | 'data'>;

/** Sees a session's verified events, and says what to add to them, if anything. */
export type NoteWriter = (
  events: readonly RuntimeEvent[],
) => Note | undefined | Promise<Note | undefined>;

/** Records a copy of a note at once, and resolves when it is durable. */
export async function recordNote(writer: SessionWriter, { topic, data }: Note): Promise<void> {
  // Its writer may wrap a value that is itself nested to the limit.
  const fault = faultIn(topic) ?? faultIn(data, -WRAPPING_DEPTH);
  if (fault) throw new TollgateError('note_invalid', `A note's values ${fault}.`);
  writer.record({ type: 'note', ...(JSON.parse(JSON.stringify({ topic, data })) as Note) });
  await writer.flush();
}

/** Claims a session for as long as `write` takes, so that nothing comes between its look and its note. */
export function addNote(
  store: SessionStore,
  sessionId: SessionId,
  write: NoteWriter,
): Promise<void> {
  return withSession(store, sessionId, { brief: true }, async (writer) => {
    const { turn } = writer.state;
    if (turn && !turn.ended) {
      const message = `The session ${sessionId} has a run that has not ended. Resume or cancel it.`;
      throw new TollgateError('session_interrupted', message);
    }
    const note = await write([...(await store.load(sessionId)).session.events]);
    if (note) await recordNote(writer, note);
  });
}
