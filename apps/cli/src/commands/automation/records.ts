import { withAutomationRecords } from '@tollgate/host/internal';
import { personOf, report } from '../../context.ts';
import type { Handler } from '../../context.ts';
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

export const cancel: Handler = (context, runId) =>
  withAutomationRecords(context.options, { runId }, async (automations) => {
    await automations.cancel(runId, { by: personOf(context) });
    const run = await automations.show(runId);
    const isHeld = run.status === 'running';
    return report(context, run, [
      isHeld ? 'The cancel is stored; the run will stop.' : runLine(run),
    ]);
  });
