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
import { toolsOf } from '../definition/nodes.ts';
import type { Step } from '../definition/checked.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import type { Bound } from '../run/bindings.ts';
import type { Ledger } from '../run/ledger.ts';
import { toolsFor } from '../setup.ts';
import { assignmentOf } from './assignment.ts';
import { grantPolicy } from './grant-policy.ts';
import { meteredModel } from './metered-model.ts';
import { stepFlow } from './step-flow.ts';

/** The tool, with a handler that is told which step calls it. */
function forStep({ entry, handler }: Tool, nodeId: string): Tool {
  const inStep = (call: HandlerContext): HandlerContext => Object.freeze({ ...call, nodeId });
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
    tools: toolsFor(ledger.setup, step).map((tool) => forStep(tool, step.id)),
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
