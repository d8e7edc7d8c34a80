import type { Runtime, Submission, TurnStatus } from '@tollgate/runtime';
import { CallAccounts, isOutOfBudget } from '@tollgate/runtime/internal';
import type { CallAccount } from '@tollgate/runtime/internal';
import type { EventOf, RuntimeEvent, SessionId } from '@tollgate/types';

/** A stored event with its sequence, or a delta. */
export type Followed =
  ReturnType<Runtime['follow']> extends AsyncIterable<infer Item> ? Item : never;

/** The same, with the call that it is about as that now stands. */
type Accounted = Followed & { readonly call?: CallAccount };

/** A session's events and deltas, from the first that passes a test. */
export async function* followFrom(
  runtime: Runtime,
  sessionId: string,
  isFirst: (item: Followed) => boolean,
  signal: AbortSignal,
): AsyncGenerator<Accounted> {
  const earlier: RuntimeEvent[] = [];
  let accounts: CallAccounts | undefined;
  for await (const item of runtime.follow(sessionId, { signal })) {
    if (accounts || isFirst(item)) {
      accounts ??= new CallAccounts(sessionId as SessionId, earlier.splice(0));
      yield item.sequence === undefined ? item : { ...item, call: accounts.add(item.event) };
    } else if (item.sequence !== undefined) earlier.push(item.event);
  }
}

/** Where a turn stands, if it has done nothing since the run that ended so, and has nothing to do. */
async function restAfter(
  runtime: Runtime,
  { sessionId, invocationId, runId }: EventOf<'run_ended'>,
): Promise<Exclude<TurnStatus, { status: 'running' }> | undefined> {
  const status = await runtime.status(sessionId, invocationId);
  return status.status !== 'running' && status.runId === runId ? status : undefined;
}

async function endsTurn(runtime: Runtime, event: EventOf<'run_ended'>): Promise<boolean> {
  const { ending } = event;
  if (ending.status !== 'failed') return ending.status === 'completed';
  if (ending.retryAt !== undefined) return false;
  // A run that was drained goes on by itself. One whose provider failed does not, nor does one
  // that reached a limit, but either may have been resumed since.
  const mayGoOn = ending.resumable === true || isOutOfBudget(ending);
  return !mayGoOn || (await restAfter(runtime, event)) !== undefined;
}

/** One turn's events and deltas, from its first until it has finished. Waiting does not end it. */
export async function* followTurn(
  runtime: Runtime,
  { sessionId, turnId }: Submission,
  signal: AbortSignal,
): AsyncGenerator<Accounted> {
  const isStart = ({ event }: Followed): boolean =>
    event.type === 'turn_started' && event.turnId === turnId;
  for await (const item of followFrom(runtime, sessionId, isStart, signal)) {
    const { event, call } = item;
    if (event.type === 'turn_started' && !isStart(item)) return;
    // A direct call is no part of a turn, even of one that it falls within.
    if (call && !call.turnId) continue;
    yield item;
    if (event.type === 'run_ended' && (await endsTurn(runtime, event))) return;
  }
}
