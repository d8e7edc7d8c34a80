import type { Automations, RunView } from '@tollgate/automations';
import { withOwnAutomations } from '@tollgate/host/internal';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { personOf, report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { dim, red } from '../../terminal/line.ts';
import { endingLines, progressLine } from '../../views/automation-run.ts';
import { commandText } from '../../views/commands.ts';
import { readInputs } from './inputs.ts';

/** Prints a line each time that a step starts or ends. */
async function showProgress({ output }: Context, views: AsyncIterable<RunView>): Promise<void> {
  const shown = new Map<string, string>();
  for await (const { steps } of views) {
    const changed = steps.filter(({ id, state }) => state !== (shown.get(id) ?? 'pending'));
    for (const { id, state } of changed) shown.set(id, state);
    output.note(changed.map(progressLine));
  }
}

/** Executes a run, or only watches it if a server has taken it. Ctrl-C cancels; SIGTERM pauses. */
async function attend(context: Context, automations: Automations, id: string): Promise<ExitCode> {
  const { io, output } = context;
  const watching = new AbortController();
  function cancel(): void {
    // A second Ctrl-C then ends the process.
    io.off('SIGINT', cancel);
    automations
      .cancel(id, { by: personOf(context) })
      .catch((error: unknown) => output.note([[red(messageOf(error))]]));
  }
  const pause = (): void => void automations.drain().then(() => watching.abort());

  await automations.show(id);
  output.note([[dim(id)]]);
  io.on('SIGINT', cancel);
  io.on('SIGTERM', pause);
  try {
    await Promise.all([
      showProgress(context, automations.follow(id, { signal: watching.signal })),
      automations.resume(id).catch((error: unknown) => {
        if (codeOf(error) !== 'session_busy') throw error;
        output.note([[dim('Another process holds it. Watching.')]]);
      }),
    ]);
  } finally {
    watching.abort();
    io.off('SIGINT', cancel);
    io.off('SIGTERM', pause);
  }
  const ended = await automations.show(id);
  report(context, ended, endingLines(ended));
  if (ended.failure?.step !== undefined)
    output.note([[dim(`Its receipts: ${commandText(context, 'receipts', [id])}`)]]);
  if (ended.steps.some(({ unknown }) => unknown.length > 0))
    output.note([[dim(`To settle what is unknown: ${commandText(context, 'approvals', [])}`)]]);
  return ended.status === 'completed' ? EXIT.completed : EXIT.failed;
}

export const run: Handler<{ readonly input?: string[]; readonly key?: string }> = (context, name) =>
  withOwnAutomations(context.options, 'run', async (automations) => {
    const { input = [], key: idempotencyKey } = context.flags;
    const { definition } = await automations.get(name);
    const given = await readInputs(context.io.cwd(), definition, input);
    const { id } = await automations.start(name, {
      ...given,
      by: personOf(context),
      idempotencyKey,
    });
    return attend(context, automations, id);
  });

export const resume: Handler = (context, runId) =>
  withOwnAutomations(context.options, 'run', (automations) => attend(context, automations, runId));
