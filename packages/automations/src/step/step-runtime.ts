import type { Journal } from '@tollgate/ports';
import { RuntimeRunner } from '@tollgate/runtime';
import type {
  HandlerContext,
  InvocationContext,
  RunRequest,
  RunResult,
  Tool,
} from '@tollgate/runtime';
import { defineCapability, narrow } from '@tollgate/toolset';
import { toolsOf } from '../definition/nodes.ts';
import type { Step } from '../definition/checked.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import type { Bound } from '../run/bindings.ts';
import type { Ledger } from '../run/ledger.ts';
import { assignmentOf } from './assignment.ts';
import { grantPolicy } from './grant-policy.ts';
import { meteredModel } from './metered-model.ts';
import { stepFlow } from './step-flow.ts';

const DEFAULT_WINDOW_TOKENS = 128_000;
const BYTES_PER_TOKEN = 3.5;
/** The loop compacts a history past this share of the window, and an assignment has no history. */
const USABLE_SHARE = 0.8;
/** What a request's text may have. */
const MAX_ASSIGNMENT_BYTES = 4 * 1024 * 1024;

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

const toolsFor = ({ setup }: Ledger, step: Step): Tool[] =>
  toolsOf(step).flatMap((name) => setup.tools.get(name) ?? []);

function textOf({ run }: Ledger, step: Step, { inputs }: Bound): string {
  if (step.type === 'tool') return `Call ${step.tool}.`;
  return assignmentOf(run.terms.definition.objective, step, inputs);
}

/** Whether the whole assignment, with the role and the tools, leaves the model room to work. */
export function fitsWindow(ledger: Ledger, step: Step, bound: Bound): boolean {
  if (step.type === 'tool') return true;
  const { contextWindowTokens = DEFAULT_WINDOW_TOKENS } = ledger.setup.options.limits ?? {};
  const tools = toolsFor(ledger, step).map(({ entry }) => [
    entry.name,
    entry.description,
    entry.schema.jsonSchema,
  ]);
  const bytes = Buffer.byteLength(textOf(ledger, step, bound) + step.role + JSON.stringify(tools));
  const roomBytes = contextWindowTokens * USABLE_SHARE * BYTES_PER_TOKEN;
  return bytes <= Math.min(roomBytes, MAX_ASSIGNMENT_BYTES);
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
    tools: toolsFor(ledger, step).map((tool) => forStep(tool, step.id)),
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
  const request: RunRequest = {
    sessionId,
    invocationId: sessionId,
    source: 'automation',
    branch: step.id,
    authority: { caller: `automation:${ledger.run.terms.definition.name}` },
    text: textOf(ledger, step, bound),
    attachments: bound.attachments,
    tainted: bound.tainted || undefined,
    output: 'schema' in step.result ? step.result.schema : undefined,
    abortSignal: signal,
  };
  return runnerOf(ledger, step, bound, journal).run(request);
}
