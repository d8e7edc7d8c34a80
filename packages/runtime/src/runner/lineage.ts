import { TollgateError } from '@tollgate/types';
import type { EventOf, Inheritance, Speaker } from '@tollgate/types';
import type { Carried } from '../agent/media/attachments.ts';
import type { CheckedRequest } from '../agent/request.ts';
import type { Brought } from '../agent/supplied-history.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { attachmentsOf, unabridged } from '../state/history.ts';
import { entriesAfter, rewindsOf } from '../state/rewind.ts';
import { actionLines, inheritanceOf, turnOf } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { voicesOf } from '../state/turn.ts';
import type { Turn } from '../state/turn.ts';
import { checkTenant } from './origin.ts';

const MAX_ACTIONS_LISTED = 50;

/** What a retry, a regeneration or a branch takes from the turn that it goes back to. */
export interface Ancestry {
  /** The history, if the turn is in another session. In the same one the fold finds it. */
  readonly messages: readonly Brought[];
  /** For a retry or a regeneration: the files of the message that is answered again. */
  readonly attachments?: Carried;
  readonly inherits?: Inheritance;
  readonly source?: Pick<SessionState, 'sessionId' | 'origin' | 'attributes' | 'turn'>;
  /** For a retry: the message to send again. */
  readonly opening?: EventOf<'user_message'>;
  /** For a retry with no new message: the corrections that came after the old one. */
  readonly corrections?: readonly EventOf<'user_message'>[];
  /** Unless it has a new message: whose words the turn acts on again. */
  readonly speakers?: readonly Speaker[];
  /** Going back does not undo an action, so the model is told of those that it no longer sees. */
  readonly notice?: string;
}

export async function ancestryOf(
  store: SessionStore,
  own: SessionState,
  { lineage, text, voiceAudio, authority }: CheckedRequest,
): Promise<Ancestry> {
  const [rewind] = rewindsOf(lineage);
  if (!rewind) return { messages: [] };
  const sessionId = lineage?.parentSessionId ?? own.sessionId;
  const state = sessionId === own.sessionId ? own : await store.peek(sessionId);
  checkTenant(state, authority?.tenant);
  const turn = state.turns.get(rewind.turnId);
  if (!turn || (rewind.kind === 'retry' && !turn.opening))
    throw new TollgateError(
      'turn_not_found',
      `The session ${sessionId} has no turn ${rewind.turnId} to ${rewind.kind}.`,
    );
  if (state !== own && own.origin) {
    throw new TollgateError(
      'session_conflict',
      'To go on from a turn of another session, use a new sessionId.',
    );
  }

  const turns = [...state.turns.values()];
  const dropped = new Set<Turn | undefined>(
    turns.slice(turns.indexOf(turn) + (rewind.kind === 'retry' ? 0 : 1)),
  );
  const calls = [...state.calls.values()];
  if (calls.some((call) => turnOf(state, call) === turn && call.phase !== 'done')) {
    throw new TollgateError(
      'session_waiting',
      `The turn ${rewind.turnId} has open calls. Resume or cancel it first.`,
    );
  }
  const actions = actionLines(calls.filter((call) => dropped.has(turnOf(state, call)))).slice(
    -MAX_ACTIONS_LISTED,
  );
  const entries = state === own ? [] : unabridged(entriesAfter(rewind.kind, turn, state));
  const warning =
    'These actions were taken in turns that you can no longer see. They have not been undone:';
  return {
    messages: entries.map((entry): Brought => {
      const { message, media } = entry;
      if (!media || message.role !== 'user') return { message };
      return {
        message: { ...message, text: media.text },
        attachments: { from: sessionId, references: attachmentsOf(entry) },
        isAnswered: rewind.kind === 'regenerate' && media.references === turn.attachments,
      };
    }),
    attachments:
      rewind.kind === 'branch' ? undefined : { from: sessionId, references: turn.attachments },
    source: state,
    inherits: state === own ? undefined : inheritanceOf(state),
    opening: rewind.kind === 'retry' ? turn.opening : undefined,
    corrections: rewind.kind === 'retry' && !(text ?? voiceAudio) ? turn.corrections : undefined,
    speakers: (text ?? voiceAudio) ? undefined : voicesOf(turn, authority?.caller),
    notice: actions.length > 0 ? [warning, ...actions].join('\n') : undefined,
  };
}
