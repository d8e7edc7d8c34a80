import { PortFailure } from '@tollgate/ports';
import type { ModelRequest } from '@tollgate/ports';
import { scriptedModel } from '@tollgate/testing';
import type { ScriptedModel, ScriptedResponse } from '@tollgate/testing';
import { checkModelRequest } from '../checker/model-requests.ts';
import { ACTIONS, WITHDRAW } from '../rules.ts';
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

/** The actions of the last step that the model was told had failed. */
function failedCalls({ ledger }: World, { messages }: ModelRequest): ScriptedCall[] {
  const lastStep = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return lastStep.flatMap((message) => {
    const call = message.role === 'tool' && message.isError && ledger.calls.get(message.callId);
    return call && ACTIONS.has(call.tool)
      ? { name: call.tool, args: JSON.stringify(call.givenArgs) }
      : [];
  });
}

/** It may name a call that there is not, or reach for a tool that it does not have now. */
function answerAside(world: World): ScriptedResponse {
  const { random } = world;
  if (random.chance(0.5)) return { text: '.' };
  if (random.chance(0.4)) return { calls: [randomCall(world)] };
  return { calls: [{ name: WITHDRAW, args: { calls: [random.pick([1, 1, 2])] } }] };
}

/**
 * A scripted model that makes random calls, repeats itself and retries. All agents share its memory.
 * Like a real one, it may answer the same request differently.
 */
export function randomModel(world: World): ScriptedModel {
  const { random, scenario, scheduler, ledger } = world;
  const left = { ...scenario };
  const made: ScriptedCall[] = [];

  function nextCall(): ScriptedCall {
    if (made.length > 0 && random.chance(scenario.repeatChance)) return random.pick(made);
    const call = randomCall(world);
    if (ACTIONS.has(call.name)) made.push(call);
    return call;
  }

  function nextCalls(request: ModelRequest): ScriptedCall[] {
    const failed = failedCalls(world, request);
    if (failed.length > 0 && left.retries-- > 0) return failed;
    const isRequested = request.messages.at(-1)?.role === 'user';
    if (left.steps === 0 && isRequested && left.stepsOnRequest-- > 0) left.steps++;
    if (left.steps === 0 || random.chance(0.1)) return [];
    const calls = Array.from({ length: random.between(1, scenario.maxCallsInStep) }, nextCall);
    // The step that delegates is free now and then, so that the child has something to do.
    if (!calls.some(({ name }) => name === 'delegate') || random.chance(0.4)) left.steps--;
    return calls;
  }

  return scriptedModel(async (request, { executionId }) => {
    const isSummary = request.tools.length === 0;
    if (!isSummary) checkModelRequest(ledger, executionId, request);
    await scheduler.sleep(random.between(1, 40), scheduler.current);
    if (world.isFlaky() && random.chance(0.2)) {
      world.count('model failures');
      const code = random.pick(['model_down', 'context_overflow']);
      return new PortFailure({ kind: 'unavailable', code, message: code, commit: 'not_committed' });
    }
    if (request.tools[0]?.name === WITHDRAW) return answerAside(world);
    const calls = isSummary ? [] : nextCalls(request);
    return calls.length > 0 ? { calls } : { text: '.' };
  });
}
