import type { RuntimeEvent } from '@tollgate/runtime';
import { accountsOf } from '@tollgate/runtime/internal';
import type { CallAccount } from '@tollgate/runtime/internal';

/** Whether the last run is waiting, or never ended. */
export function hasOpenTurn(events: readonly RuntimeEvent[]): boolean {
  const last = events.findLast(({ type }) => type === 'run_started' || type === 'run_ended');
  return last?.type === 'run_ended' ? last.ending.status === 'waiting' : last !== undefined;
}

/** The direct calls that have not ended. */
export const openCallsIn = (events: readonly RuntimeEvent[]): CallAccount[] =>
  accountsOf(events).filter(({ turnId, outcome }) => !turnId && !outcome);

/** An open turn comes before direct calls. A failed one comes before those that only wait. */
function callsComeFirst(events: readonly RuntimeEvent[]): boolean {
  if (hasOpenTurn(events)) return false;
  const hasFailed = events.findLast((one) => one.type === 'run_ended')?.ending.status === 'failed';
  return openCallsIn(events).some(
    ({ status }) => !hasFailed || (status !== 'waiting' && status !== 'unknown'),
  );
}

/** What a resume of a session goes on with. One that has only calls needs no model. */
export function resumptionOf(events: readonly RuntimeEvent[]): {
  readonly isForCalls: boolean;
  readonly onlyCalls: boolean;
} {
  const onlyCalls = !events.some(({ type }) => type === 'turn_started');
  return { onlyCalls, isForCalls: onlyCalls || callsComeFirst(events) };
}
