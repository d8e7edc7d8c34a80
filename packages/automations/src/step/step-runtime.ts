import type { Journal } from '@tollgate/ports';
import { RuntimeRunner } from '@tollgate/runtime';
import type {
  HandlerContext,
  InvocationContext,
  RunResult,
  RuntimeOptions,
  Tool,
} from '@tollgate/runtime';
import { defineCapability } from '@tollgate/toolset';
import { narrow, NO_HISTORY, receivedSchema } from '@tollgate/toolset/internal';
import type { AgentStep, Step } from '../definition/checked.ts';
import { stepsOf, toolsOf } from '../definition/nodes.ts';
import type { Bound } from '../ledger/bindings.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { RunState } from '../ledger/state.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import { toolsFor } from '../setup/setup.ts';
import type { Setup } from '../setup/setup.ts';
import { assignmentOf } from './assignment.ts';
import { ruleOn } from './grant-policy.ts';
import { meteredModel } from './metered-model.ts';
import { stepFlow } from './step-flow.ts';

/** Whether a step's `path` is an agent step's answer, which nobody saw when they granted it. */
function hasPathFromModel(run: RunState, { inputs }: Step): boolean {
  const steps = stepsOf(run.terms.definition.body);
  return steps.some(({ id, type }) => type === 'agent' && id === inputs.path?.node);
}

/** The tool, with a handler that is told which step calls it, and whether a model does. */
function forSteps({ entry, handler }: Tool, ledgerOf: () => Ledger): Tool {
  function inStep(call: HandlerContext): HandlerContext {
    const { run } = ledgerOf();
    const step = stepsOf(run.terms.definition.body).find(({ id }) =>
      run.steps.get(id)?.callIds.has(call.callId),
    );
    const isBlind = step && entry.effect === 'write' && hasPathFromModel(run, step);
    return Object.freeze({
      ...call,
      nodeId: step?.id ?? call.nodeId,
      history: call.history ?? (isBlind ? NO_HISTORY : undefined),
    });
  }
  const reconcile = handler.reconcile?.bind(handler);
  return {
    entry,
    handler: {
      name: handler.name,
      concurrency: handler.concurrency,
      execute: (args, call) => handler.execute(args, inStep(call)),
      reconcile: reconcile && ((args, call) => reconcile(args, inStep(call))),
    },
  };
}

export const callerOf = ({ terms }: RunState): string => `automation:${terms.definition.name}`;

/** What a runner needs for these steps' calls, under the run's grant. `flush` stores what it has recorded. */
export function optionsFor(
  setup: Setup,
  run: RunState,
  steps: readonly Step[],
  ledgerOf: () => Ledger,
  flush?: () => Promise<unknown>,
): RuntimeOptions {
  const { workspace, network, trace, secrets, origin, now, newId } = setup.options;
  const { capabilities, name } = run.terms.definition;
  const tools = [...new Set(steps.flatMap((step) => toolsFor(setup, step)))];
  return {
    ...{ workspace, network, trace, secrets, now, newId },
    origin: { ...origin, rootId: run.id },
    // What a step is told is in its revision, and nowhere that a tool could write.
    readsAgentsFile: false,
    tools: tools.map((tool) => forSteps(tool, ledgerOf)),
    capabilities: narrow(
      setup.capability,
      defineCapability({ ...capabilities, tools: steps.flatMap(toolsOf) }),
    ),
    policy: {
      version: `${name}@${run.terms.revision}`,
      async decide(facts) {
        // An earlier call of this response may have ended as unknown. The run hears of it on commit.
        if (facts.effect !== 'read') await flush?.();
        return ruleOn(ledgerOf(), facts);
      },
    },
  };
}

/** Runs an agent step's session to its end. Its invocation id is fixed, so doing this again resumes it. */
export function runSession(
  ledger: Ledger,
  step: AgentStep,
  bound: Bound,
  { journal, signal }: { readonly journal: Journal; readonly signal: AbortSignal },
): Promise<RunResult> {
  const { setup, run } = ledger;
  const { model, limits, prices, toolCalling } = setup.options;
  const flow = stepFlow(ledger, step);
  let running: InvocationContext | undefined;
  const runner = new RuntimeRunner({
    ...optionsFor(
      setup,
      run,
      [step],
      () => ledger,
      async () => running?.flush(),
    ),
    ...{ journal, prices, toolCalling },
    model: model && meteredModel(model, ledger, step.id),
    instructions: step.role,
    // The run has its own count of calls, and its own clock.
    limits: {
      ...limits,
      maxSteps: limits?.maxSteps ?? Number.MAX_SAFE_INTEGER,
      maxDurationMs: undefined,
    },
    flow: { run: (context, request) => flow.run((running = context), request) },
  });
  const sessionId = stepSessionIdOf(run.id, step.id);
  return runner.run({
    sessionId,
    invocationId: sessionId,
    source: 'automation',
    branch: step.id,
    authority: { caller: callerOf(run) },
    text: assignmentOf(run.terms.definition.objective, step, bound.inputs),
    attachments: bound.attachments,
    tainted: bound.tainted || undefined,
    output: 'schema' in step.result ? receivedSchema(step.result.schema, 'stored') : undefined,
    abortSignal: signal,
  });
}
