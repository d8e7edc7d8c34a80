import type { DecisionReceipt } from '@tollgate/runtime';
import { personOf } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { runLine, runLines } from '../../views/automation-run.ts';
import { report, withRecordsOf } from './open.ts';

export const runs: Handler<{ readonly limit?: number }> = (context, name) =>
  withRecordsOf(context, { name }, async (automations) => {
    const all = await automations.runs(name, { limit: context.flags.limit });
    return report(context, all, all.length > 0 ? all.map(runLine) : ['No runs.']);
  });

export const show: Handler = (context, runId) =>
  withRecordsOf(context, { runId }, async (automations) => {
    const run = await automations.show(runId);
    return report(context, run, runLines(run));
  });

/** A run makes no call itself: its receipts are those of its steps. */
export const receiptsOfRun = (context: Context, runId: string): Promise<DecisionReceipt[]> =>
  withRecordsOf(context, { runId }, async (automations) => {
    const { steps } = await automations.show(runId);
    const open = steps.filter(({ state }) => state === 'running');
    context.output.note(open.map(({ id }) => `The receipts of ${id} follow once it has ended.`));
    return steps.flatMap(({ receipts }) => receipts);
  });

export const cancel: Handler = (context, runId) =>
  withRecordsOf(context, { runId }, async (automations) => {
    await automations.cancel(runId, { by: personOf(context) });
    const run = await automations.show(runId);
    const isHeld = run.status === 'running';
    return report(context, run, [
      isHeld ? 'The cancel is stored; the run will stop.' : runLine(run),
    ]);
  });
