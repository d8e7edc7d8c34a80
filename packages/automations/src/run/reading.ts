import { codeOf, OptionError } from '@tollgate/types/internal';
import type { z } from 'zod';
import { findRun, loadRun } from '../ledger/ledger.ts';
import { foldEvent, hasEnded } from '../ledger/state.ts';
import type { RunState } from '../ledger/state.ts';
import { summaryOf, viewOf } from '../ledger/view.ts';
import { readEach } from '../registry/records.ts';
import { latestOf, readRegistry } from '../registry/registry.ts';
import { timeOf } from '../registry/session-ids.ts';
import type { Page } from '../setup/requests.ts';
import type { Setup } from '../setup/setup.ts';
import type { RunSummary, RunView } from '../setup/shapes.ts';

/** An automation's latest runs, newest first. */
export async function listRuns(
  setup: Setup,
  name: string,
  { limit, before }: z.output<typeof Page>,
): Promise<RunSummary[]> {
  latestOf(await readRegistry(setup, name), name);
  const query = { automation: name, limit };
  const listed = await setup.records
    .sessions({ ...query, after: before })
    .catch((error: unknown) => {
      if (before === undefined || codeOf(error) !== 'request_invalid') throw error;
      // The run has been deleted since its page was read.
      const until = timeOf(before);
      if (!Number.isNaN(until)) return setup.records.sessions({ ...query, until });
      throw new OptionError('request_invalid', ['before'], "must be a run's id.");
    });
  const runIds = listed.map(({ sessionId }) => sessionId);
  return (await readEach(setup, runIds, (runId) => findRun(setup, runId))).map(summaryOf);
}

/** The run after each entry in its journal, from the first, until it ends or the signal aborts. */
export async function* followRun(
  setup: Setup,
  runId: string,
  signal: AbortSignal | undefined,
): AsyncGenerator<RunView> {
  await loadRun(setup, runId);
  let run: RunState | undefined;
  for await (const { event, sequence } of setup.records.follow(runId, { signal })) {
    if (sequence === undefined) continue;
    run = foldEvent(run, event);
    if (!run) continue;
    yield viewOf(run);
    if (hasEnded(run) && [...run.steps.values()].every(({ ended }) => ended)) return;
  }
}
