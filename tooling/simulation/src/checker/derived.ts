import { isDeepStrictEqual } from 'node:util';
import type { PlacedLeaf } from '@tollgate/ports';
import type { Runtime } from '@tollgate/runtime';
import type { Ledger } from './ledger.ts';

const ALL = { limit: 10_000 };

const listsOf = async (runtime: Runtime): Promise<unknown[]> => [
  await runtime.sessions(ALL),
  await runtime.calls(ALL),
  await runtime.requests(ALL),
];

/** What the index says as many processes have kept it up, and then as one has rebuilt it. */
export async function liveAndRebuilt(runtime: Runtime): Promise<unknown[]> {
  const live = await listsOf(runtime);
  await runtime.updateIndex({ rebuild: true });
  return [live, await listsOf(runtime)];
}

/** Checks that the log has each call that has ended exactly once, and that the index is a function of the journals. */
export function checkDerived(
  ledger: Ledger,
  leaves: readonly PlacedLeaf[],
  [live, rebuilt]: readonly unknown[] = [],
): void {
  const isSame = live !== undefined && isDeepStrictEqual(live, rebuilt);
  ledger.expect(isSame, 'index_agrees', 'An index that is rebuilt gives other lists.');
  const logged = leaves.map(({ body }) => JSON.parse(body) as { type: string; callId?: string });
  for (const event of [...ledger.sessions.values()].flatMap(({ events }) => events)) {
    if (event.type !== 'call_finished' && event.type !== 'call_rejected') continue;
    const { length } = logged.filter((one) => one.type === 'call' && one.callId === event.callId);
    ledger.expect(length === 1, 'logged_once', `The log has ${event.callId} ${length} times.`);
  }
}
