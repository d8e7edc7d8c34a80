import { latestOf, readRegistry } from '../registry/registry.ts';
import { runsOf, sessionsUnder } from '../registry/session-ids.ts';
import type { Setup } from '../setup.ts';
import { findRun, loadRun } from './ledger.ts';
import { foldEvent, hasEnded } from './state.ts';
import type { RunState } from './state.ts';
import { summaryOf, viewOf } from './view.ts';
import type { RunSummary, RunView } from './view.ts';

/** An automation's latest runs, newest first. */
export async function listRuns(
  setup: Setup,
  name: string,
  { limit, before }: { readonly limit: number; readonly before?: string },
): Promise<RunSummary[]> {
  latestOf(await readRegistry(setup, name), name);
  const newest: string[] = [];
  for await (const { sessionId } of sessionsUnder(setup.journal, runsOf(name))) {
    if (before !== undefined && sessionId >= before) break;
    if (newest.unshift(sessionId) > limit) newest.pop();
  }
  const summaries: RunSummary[] = [];
  for (const runId of newest) {
    const run = await findRun(setup, runId);
    if (run) summaries.push(summaryOf(run));
  }
  return summaries;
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
