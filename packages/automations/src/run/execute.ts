import { RuntimeRunner } from '@tollgate/runtime';
import type { CallingContext } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { stepsOf } from '../definition/nodes.ts';
import { failurePassedOn } from '../ledger/failure.ts';
import { Ledger, loadRun } from '../ledger/ledger.ts';
import { hasEnded } from '../ledger/state.ts';
import type { RunState } from '../ledger/state.ts';
import { requireEquipment } from '../setup/setup.ts';
import type { Setup } from '../setup/setup.ts';
import { attend } from '../step/attempt.ts';
import { failed } from '../step/step-flow.ts';
import { optionsFor } from '../step/step-runtime.ts';
import { walkGraph } from './graph.ts';
import { tidyUp } from './leftovers.ts';

/** A run is a session whose flow walks the graph, so it has the runtime's claim, clock and cancel. */
async function graphFlow(ledger: Ledger, context: CallingContext): Promise<void> {
  const { run } = ledger;
  const { body } = run.terms.definition;
  await walkGraph(ledger, context.signal, (step) => attend(ledger, context, step));

  const isAllDone = stepsOf(body).every(({ id }) => {
    const verdict = run.steps.get(id)?.ended?.verdict;
    return verdict && 'result' in verdict;
  });
  const code = isAllDone ? undefined : (ledger.halt ?? failurePassedOn(run, body)?.code);
  if (code) return context.end(failed(code));
  await context.respond({ text: 'Done.' });
  context.end({ status: 'completed' });
}

/** Runs a run to its end, from wherever it stands. It throws if the run is held, or cut short. */
export async function execute(setup: Setup, runId: string): Promise<RunState> {
  let run = await loadRun(setup, runId);
  if (!hasEnded(run)) {
    const { name, body } = run.terms.definition;
    const stepsLeft = stepsOf(body).filter(({ id }) => !run.steps.get(id)?.ended);
    requireEquipment(setup, name, stepsLeft);
    let ledger: Ledger;
    const toolSteps = stepsLeft.filter(({ type }) => type === 'tool');
    const runner = new RuntimeRunner({
      ...optionsFor(setup, run, toolSteps, () => ledger),
      journal: setup.journal,
      limits: { maxDurationMs: run.terms.definition.limits.maxDurationMs },
      flow: {
        async run(context) {
          // Only now is the session claimed, so only now is its journal all there.
          ledger = new Ledger(setup, await loadRun(setup, runId), (note) => context.note(note));
          await graphFlow(ledger, context as CallingContext);
        },
      },
    });
    const { failure } = await runner.run({ sessionId: runId, invocationId: runId });
    run = await loadRun(setup, runId);
    if (failure && !hasEnded(run)) throw new TollgateError(failure.class, failure.message ?? '');
  }
  await tidyUp(setup, run);
  return run;
}
