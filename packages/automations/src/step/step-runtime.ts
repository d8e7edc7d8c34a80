import type { Journal } from '@tollgate/ports';
import { RuntimeRunner } from '@tollgate/runtime';
import type {
  HandlerContext,
  InvocationContext,
  RunRequest,
  RunResult,
  Tool,
} from '@tollgate/runtime';
import { defineCapability } from '@tollgate/toolset';
import { narrow, receivedSchema } from '@tollgate/toolset/internal';
import { stepsOf, toolsOf } from '../definition/nodes.ts';
import type { Step } from '../definition/checked.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import type { Bound } from '../run/bindings.ts';
import type { Ledger } from '../run/ledger.ts';
import { toolsFor } from '../setup.ts';
import { assignmentOf } from './assignment.ts';
import { grantPolicy } from './grant-policy.ts';
import { meteredModel } from './metered-model.ts';
import { stepFlow } from './step-flow.ts';

/** Whether a step's `path` is an agent step's answer, which nobody saw when they granted it. */
function hasPathFromModel({ run }: Ledger, { inputs }: Step): boolean {
  const steps = stepsOf(run.terms.definition.body);
  return steps.some(({ id, type }) => type === 'agent' && id === inputs.path?.node);
}

/** The tool, with a handler that is told which step calls it, and whether a model does. */
function forStep({ entry, handler }: Tool, ledger: Ledger, step: Step): Tool {
  const isByModel =
    step.type === 'agent' || (entry.effect === 'write' && hasPathFromModel(ledger, step));
  const inStep = (call: HandlerContext): HandlerContext =>
    Object.freeze({ ...call, nodeId: step.id, history: isByModel ? call.history : undefined });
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

function runnerOf(ledger: Ledger, step: Step, bound: Bound, journal: Journal): RuntimeRunner {
  const { options, capability } = ledger.setup;
  const { model, limits, prices, toolCalling, workspace, network, trace, now, newId } = options;
  const { definition } = ledger.run.terms;
  const isAgent = step.type === 'agent';
  const scope = defineCapability({ ...definition.capabilities, tools: toolsOf(step) });
  // The run has its own count of calls, and its own clock.
  const maxSteps = limits?.maxSteps ?? Number.MAX_SAFE_INTEGER;
  const flow = stepFlow(ledger, step, bound.inputs);
  let running: InvocationContext | undefined;
  return new RuntimeRunner({
    model: model && meteredModel(model, ledger, step.id),
    instructions: isAgent ? step.role : undefined,
    // What a step is told is in its revision, and nowhere that a tool could write.
    readsAgentsFile: false,
    secrets: options.secrets,
    tools: toolsFor(ledger.setup, step).map((tool) => forStep(tool, ledger, step)),
    capabilities: narrow(capability, scope),
    policy: grantPolicy(ledger, async () => running?.flush()),
    limits: isAgent ? { ...limits, maxSteps, maxDurationMs: undefined } : undefined,
    flow: { run: (context, request) => flow.run((running = context), request) },
    ...{ journal, prices, toolCalling, workspace, network, trace, now, newId },
  });
}

/** Runs a step's session to its end. Its invocation id is fixed, so doing this again resumes it. */
export function runSession(
  ledger: Ledger,
  step: Step,
  bound: Bound,
  { journal, signal }: { readonly journal: Journal; readonly signal: AbortSignal },
): Promise<RunResult> {
  const sessionId = stepSessionIdOf(ledger.run.id, step.id);
  const { definition } = ledger.run.terms;
  const request: RunRequest = {
    sessionId,
    invocationId: sessionId,
    source: 'automation',
    branch: step.id,
    authority: { caller: `automation:${definition.name}` },
    text:
      step.type === 'tool'
        ? `Call ${step.tool}.`
        : assignmentOf(definition.objective, step, bound.inputs),
    attachments: bound.attachments,
    tainted: bound.tainted || undefined,
    output: 'schema' in step.result ? receivedSchema(step.result.schema, 'stored') : undefined,
    abortSignal: signal,
  };
  return runnerOf(ledger, step, bound, journal).run(request);
}
