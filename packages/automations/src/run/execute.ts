import { RuntimeRunner } from '@tollgate/runtime';
import type { InvocationContext } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { stepsOf } from '../definition/nodes.ts';
import { requireEquipment } from '../setup.ts';
import type { Setup } from '../setup.ts';
import { attend } from '../step/attempt.ts';
import { failed } from '../step/step-flow.ts';
import { failurePassedOn } from './failure.ts';
import { walkGraph } from './graph.ts';
import { Ledger, loadRun } from './ledger.ts';
import { tidyUp } from './leftovers.ts';
import { hasEnded } from './state.ts';
import type { RunState } from './state.ts';

/** A run is a session whose flow walks the graph, so it has the runtime's claim, clock and cancel. */
async function graphFlow(setup: Setup, context: InvocationContext): Promise<void> {
  // Only now is the session claimed, so only now is its journal all there.
  const run = await loadRun(setup, context.sessionId);
  const { body } = run.terms.definition;
  const ledger = new Ledger(setup, run, (note) => context.note(note));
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
    const { journal, options } = setup;
    const runner = new RuntimeRunner({
      journal,
      flow: { run: (context) => graphFlow(setup, context) },
      limits: { maxDurationMs: run.terms.definition.limits.maxDurationMs },
      now: options.now,
      newId: options.newId,
    });
    const { failure } = await runner.run({ sessionId: runId, invocationId: runId });
    run = await loadRun(setup, runId);
    if (failure && !hasEnded(run)) throw new TollgateError(failure.class, failure.message ?? '');
  }
  await tidyUp(setup, run);
  return run;
}
