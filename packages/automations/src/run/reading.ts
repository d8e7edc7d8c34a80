import { sessionsUnder } from '@tollgate/runtime/internal';
import type { z } from 'zod';
import { DAY_MS } from '../definition/times.ts';
import { findRun, loadRun } from '../ledger/ledger.ts';
import { foldEvent, hasEnded } from '../ledger/state.ts';
import type { RunState } from '../ledger/state.ts';
import { summaryOf, viewOf } from '../ledger/view.ts';
import { readEach } from '../registry/records.ts';
import { latestOf, readRegistry } from '../registry/registry.ts';
import { dayOf, runsOf, runsOfDay } from '../registry/session-ids.ts';
import type { Page } from '../setup/requests.ts';
import type { Setup } from '../setup/setup.ts';
import type { RunSummary, RunView } from '../setup/shapes.ts';

/** A journal lists only forwards. These are the spans that are tried before all of history. */
const LOOK_BACK_DAYS = [1, 8, 64, 512];

type Paging = z.output<typeof Page>;

async function newestIds(setup: Setup, name: string, { limit, before }: Paging): Promise<string[]> {
  const end = dayOf(before ?? '') || setup.now();
  const starts = LOOK_BACK_DAYS.map((days) => runsOfDay(name, end - days * DAY_MS));
  let newest: string[] = [];
  for (const from of [...starts, runsOf(name)]) {
    newest = [];
    for await (const { sessionId } of sessionsUnder(setup.journal, runsOf(name), { from })) {
      if (before !== undefined && sessionId >= before) break;
      if (newest.unshift(sessionId) > limit) newest.pop();
    }
    if (newest.length === limit) break;
  }
  return newest;
}

/** An automation's latest runs, newest first. */
export async function listRuns(setup: Setup, name: string, page: Paging): Promise<RunSummary[]> {
  latestOf(await readRegistry(setup, name), name);
  const runIds = await newestIds(setup, name, page);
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
