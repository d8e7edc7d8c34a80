import { TollgateError } from '@tollgate/types';
import type { InvocationId, SessionId, TurnId } from '@tollgate/types';
import { needsRun } from './needs-run.ts';
import { deliver } from '../inbox/send.ts';
import { sessionNotFound } from '../journal/session-store.ts';
import { openWriter } from '../journal/session-writer.ts';
import type { Setup } from '../setup/setup.ts';
import { openTurn, present } from '../state/state.ts';
import type { Turn } from '../state/state.ts';
import { beginTurn, checkNotChild, turnRepeated } from './begin.ts';
import type { Invocation } from './invocation.ts';
import { storedResult } from './result.ts';
import type { RunResult } from './result.ts';

/** A request that is stored, and names its turn. */
export interface Submission {
  readonly sessionId: SessionId;
  readonly invocationId: InvocationId;
  readonly turnId: TurnId;
}

/** A turn that is under way or has something to do, or else how its last run ended. */
export type TurnStatus = (Submission & { readonly status: 'running' }) | RunResult;

const submissionOf = (sessionId: SessionId, { invocationId, turnId }: Turn): Submission => ({
  sessionId,
  invocationId,
  turnId,
});

/** Stores the start of a turn, and leaves it for an engine to run. */
export async function submit(
  setup: Setup,
  sessionId: SessionId,
  invocation: Invocation,
): Promise<Submission> {
  let opened: Awaited<ReturnType<typeof openWriter>>;
  try {
    opened = await openWriter(setup.store, sessionId, setup, { brief: true });
  } catch (error) {
    if (!(error instanceof TollgateError) || error.code !== 'session_busy') throw error;
    // The holder may be running this very request.
    const repeated = turnRepeated(await setup.store.peek(sessionId), invocation);
    if (!repeated) throw error;
    return submissionOf(sessionId, repeated);
  }
  const { writer, unread } = opened;
  let turn: Turn | undefined;
  try {
    writer.take(unread);
    checkNotChild(writer.state);
    turn = turnRepeated(writer.state, invocation);
    if (!turn) await beginTurn(writer, { ...invocation, isDeferred: true }, setup);
  } catch (error) {
    await deliver(writer).catch(() => undefined);
    throw error;
  }
  await deliver(writer);
  return submissionOf(sessionId, turn ?? present(writer.state.turn, 'turn'));
}

/** Where an invocation, or else the latest turn, stands. It claims and runs nothing. */
export async function statusOfTurn(
  { store }: Setup,
  sessionId: SessionId,
  invocationId: string | undefined,
): Promise<TurnStatus> {
  const state = await store.peek(sessionId);
  if (!state.turn) throw sessionNotFound(sessionId);
  const turn =
    invocationId === undefined
      ? state.turn
      : [...state.turns.values()].find((one) => one.invocationId === invocationId);
  if (!turn) {
    throw new TollgateError('invocation_not_found', 'The session has no such invocation.');
  }
  // A message that missed a finished turn makes the session due, but belongs to the next turn.
  if (turn === openTurn(state) && (await needsRun(store, state))) {
    return { ...submissionOf(sessionId, turn), status: 'running' };
  }
  return storedResult(store, state, turn);
}
