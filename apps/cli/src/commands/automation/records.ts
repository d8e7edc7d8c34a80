import { withAutomationRecords } from '@tollgate/host/internal';
import type { DecisionReceipt } from '@tollgate/runtime';
import { codeOf } from '@tollgate/types/internal';
import { personOf, report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { runLine, runLines } from '../../views/automation-run.ts';

export const runs: Handler<{ readonly limit?: number }> = (context, name) =>
  withAutomationRecords(context.options, { name }, async (automations) => {
    const all = await automations.runs(name, { limit: context.flags.limit });
    return report(context, all, all.length > 0 ? all.map(runLine) : ['No runs.']);
  });

export const show: Handler = (context, runId) =>
  withAutomationRecords(context.options, { runId }, async (automations) => {
    const run = await automations.show(runId);
    return report(context, run, runLines(run));
  });

/**
 * A run's receipts, each once, in the order of its steps. `own` are those of its tool steps. They are
 * newer than the copies that the steps ended with: a person may have settled one since.
 */
export const receiptsOfRun = (
  context: Context,
  runId: string,
  own: readonly DecisionReceipt[],
): Promise<DecisionReceipt[]> =>
  withAutomationRecords(context.options, { runId }, async (automations) => {
    const { steps } = await automations.show(runId).catch((error: unknown) => {
      // In format 1, a step's session is its own root too.
      if (codeOf(error) === 'automation_run_not_found') return { steps: [] };
      throw error;
    });
    const open = steps.filter(({ state }) => state === 'running');
    context.output.note(open.map(({ id }) => `${id} has not ended, so receipts of it may follow.`));
    const all = [...steps.flatMap(({ receipts }) => receipts), ...own];
    return [...new Map(all.map((one) => [`${one.sessionId} ${one.id}`, one])).values()];
  });

export const cancel: Handler = (context, runId) =>
  withAutomationRecords(context.options, { runId }, async (automations) => {
    await automations.cancel(runId, { by: personOf(context) });
    const run = await automations.show(runId);
    const isHeld = run.status === 'running';
    return report(context, run, [
      isHeld ? 'The cancel is stored; the run will stop.' : runLine(run),
    ]);
  });
