import type { Runtime, Submission, TurnStatus } from '@tollgate/runtime';
import type { EventOf } from '@tollgate/types';
import type { Caller } from '../access/caller.ts';
import { eventFor } from '../access/previews.ts';
import type { Frame } from '../http/streams.ts';

/** A stored event with its sequence, or a delta. */
export type Followed =
  ReturnType<Runtime['follow']> extends AsyncIterable<infer Item> ? Item : never;

/** An event's id is its place in the journal, so a client can resume from it on any server. */
export const frameOf = (caller: Caller, { event, sequence }: Followed): Frame => ({
  id: sequence,
  data: JSON.stringify(eventFor(caller, event)),
});

/** Where a turn stands, if it has done nothing since the run that ended so, and has nothing to do. */
export async function restAfter(
  runtime: Runtime,
  { sessionId, invocationId, runId }: EventOf<'run_ended'>,
): Promise<Exclude<TurnStatus, { status: 'running' }> | undefined> {
  const status = await runtime.status(sessionId, invocationId);
  return status.status !== 'running' && status.runId === runId ? status : undefined;
}

async function endsTurn(runtime: Runtime, event: EventOf<'run_ended'>): Promise<boolean> {
  const { ending } = event;
  if (ending.status !== 'failed') return ending.status === 'completed';
  // A run that was drained goes on by itself. One whose provider failed does not, nor does one
  // that reached a limit, but either may have been resumed since.
  const mayGoOn = ending.resumable === true || ending.failure.class.endsWith('_budget_exhausted');
  return !mayGoOn || (await restAfter(runtime, event)) !== undefined;
}

/** One turn's events and deltas, from its first until it has finished. Waiting does not end it. */
export async function* followTurn(
  runtime: Runtime,
  { sessionId, turnId }: Submission,
  signal: AbortSignal,
): AsyncGenerator<Followed> {
  let hasBegun = false;
  for await (const item of runtime.follow(sessionId, { signal })) {
    const { event } = item;
    if (event.type === 'turn_started') {
      if (hasBegun) return;
      hasBegun = event.turnId === turnId;
    }
    if (!hasBegun) continue;
    yield item;
    if (event.type === 'run_ended' && (await endsTurn(runtime, event))) return;
  }
}
