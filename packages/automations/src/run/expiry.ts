// Deletes old runs. Their ids are all that says which times have fired, how many runs a day has had
// and which keys are taken, so the registry first learns which days can no longer be asked about.
import type { z } from 'zod';
import { DAY_MS } from '../definition/times.ts';
import { findRun } from '../ledger/ledger.ts';
import { hasEnded } from '../ledger/state.ts';
import { viewOf } from '../ledger/view.ts';
import { withRegistry } from '../registry/registry.ts';
import { automationOf, idsUnder, stepSessionIdOf, timeOf } from '../registry/session-ids.ts';
import type { Expiring } from '../setup/requests.ts';
import type { Setup } from '../setup/setup.ts';
import { removeIfEnded } from './leftovers.ts';

const endOfDay = (time: number): number => (Math.floor(time / DAY_MS) + 1) * DAY_MS;

/** Whether a run and each of its steps have ended, with no action in doubt. */
async function isSettled(setup: Setup, runId: string): Promise<boolean> {
  const run = await findRun(setup, runId);
  if (!run || !hasEnded(run)) return false;
  const { steps } = viewOf(run, await setup.records.receipts(runId));
  return steps.every(({ state, unknown }) => state !== 'running' && unknown.length === 0);
}

/** Readies a run for its deletion. False for one that must stay, and for any other session. */
async function release(setup: Setup, runId: string): Promise<boolean> {
  const until = endOfDay(timeOf(runId));
  // A start looks for its idempotency key among the runs of yesterday and today.
  const isPast = until <= setup.now() - DAY_MS;
  if (!isPast || !(await isSettled(setup, runId))) return false;

  // Without its run, no sweep would remove a step's session.
  const leftovers = (): ReturnType<typeof idsUnder> =>
    idsUnder(setup.journal, stepSessionIdOf(runId, ''));
  for (const sessionId of await leftovers()) await removeIfEnded(setup, sessionId);
  if ((await leftovers()).length > 0) return false;

  await withRegistry(setup, automationOf(runId) ?? '', ({ expiredUntil }, record) => {
    if (until > expiredUntil) record({ kind: 'expired', until });
  });
  return true;
}

/** Gives how many runs went. */
export function deleteFinished(setup: Setup, expiry: z.output<typeof Expiring>): Promise<number> {
  const isFinished = (runId: string): Promise<boolean> => release(setup, runId);
  return setup.records.deleteFinished({ ...expiry, kind: 'automation', isFinished });
}
