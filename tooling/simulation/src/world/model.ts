import { PortFailure } from '@tollgate/ports';
import { scriptedModel } from '@tollgate/testing';
import type { ScriptedModel, ScriptedResponse } from '@tollgate/testing';
import { checkModelRequest } from '../checker/model-requests.ts';
import type { World } from './world.ts';

type ScriptedCall = NonNullable<ScriptedResponse['calls']>[number];

function randomCall(world: World): ScriptedCall {
  const { random, scenario } = world;
  if (random.chance(0.03)) return { name: random.pick(['pay', 'no_such_tool']), args: '{"item":' };
  const name = random.pick(scenario.tools);
  if (name === 'delegate') return { name, args: { agent: 'helper', task: world.newId('task') } };
  return {
    name,
    args: { item: random.pick(['a', 'b', 'c']), amount: random.pick(scenario.amounts) },
  };
}

/** A scripted model that makes random calls. Like a real one, it may answer a repeat differently. */
export function randomModel(world: World): ScriptedModel {
  const { random, scenario, scheduler, ledger } = world;
  let stepsLeft = scenario.steps;
  return scriptedModel(async (request, { executionId }) => {
    const isSummary = request.tools.length === 0;
    if (!isSummary) checkModelRequest(ledger, executionId, request);
    await scheduler.sleep(random.between(1, 40), scheduler.current);
    if (world.isFlaky() && random.chance(0.2)) {
      world.count('model failures');
      const code = random.pick(['model_down', 'context_overflow']);
      return new PortFailure({ kind: 'unavailable', code, message: code, commit: 'not_committed' });
    }
    if (isSummary || stepsLeft === 0 || random.chance(0.1)) return { text: '.' };
    const calls = Array.from({ length: random.between(1, scenario.maxCallsInStep) }, () =>
      randomCall(world),
    );
    // The step that delegates is free now and then, so that the child has something to do.
    if (!calls.some(({ name }) => name === 'delegate') || random.chance(0.4)) stepsLeft--;
    return { calls };
  });
}
