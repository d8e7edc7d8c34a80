import { agentLoop } from '@tollgate/runtime';
import type { AgentFlow, InvocationContext } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { CallId, Ending, JsonObject } from '@tollgate/types';
import { toolsOf } from '../definition/nodes.ts';
import type { Step } from '../definition/checked.ts';
import type { Ledger } from '../run/ledger.ts';
import type { FailureCode } from './failure-codes.ts';
import { grantFor } from './grant-policy.ts';

type NextStep = Awaited<ReturnType<InvocationContext['nextStep']>>;

export const draining = (): TollgateError =>
  new TollgateError(
    'runtime_draining',
    'This process is shutting down. Resume the run in another.',
  );

export const failed = (code: FailureCode): Ending => ({
  status: 'failed',
  failure: { class: code, terminalStatus: 'failed' },
});

function openCalls(context: InvocationContext): CallId[] {
  const response = context.messages().at(-1);
  if (response?.role !== 'assistant') return [];
  return response.parts.flatMap((part) => (part.type === 'tool_call' ? part.id : []));
}

/** Draws a response's calls from the run's budget: all of them, or none. */
async function drawCalls(ledger: Ledger, step: string, open: CallId[]): Promise<boolean> {
  const { spent, terms } = ledger.run;
  const callIds = open.filter((callId) => !ledger.step(step).callIds.has(callId));
  if (callIds.length === 0) return true;
  if (spent.toolCalls + callIds.length > terms.definition.limits.maxToolCalls) return false;
  await ledger.record({ kind: 'calls_requested', step, callIds });
  return true;
}

/** Open calls go on even in a halted run: the policy starts none, and recovery accounts for them. */
async function objection(
  ledger: Ledger,
  step: Step,
  context: InvocationContext,
  { kind }: NextStep,
): Promise<FailureCode | undefined> {
  if (kind === 'end' || kind === 'conclude') return undefined;
  // Nobody can add to an assignment.
  if (kind === 'steer') return 'automation_agent_failed';
  if (step.type === 'tool' && context.messages().at(-1)?.role === 'tool') return undefined;
  if (ledger.setup.isDraining) throw draining();
  if (kind === 'calls') {
    const isDrawn = await drawCalls(ledger, step.id, openCalls(context));
    return isDrawn ? undefined : 'automation_tool_call_limit_reached';
  }
  return (await grantFor(ledger, toolsOf(step))) ? undefined : 'automation_operation_unavailable';
}

/** The runtime's own loop, held to the run's bounds. A tool step plays the model's part itself. */
export function stepFlow(ledger: Ledger, step: Step, inputs: JsonObject): AgentFlow {
  return {
    run(context, request) {
      async function nextStep(): Promise<NextStep> {
        const next = await context.nextStep();
        const code = await objection(ledger, step, context, next);
        if (code) return { kind: 'end', ending: failed(code) };
        return step.type === 'tool' && next.kind === 'compact' ? { kind: 'model' } : next;
      }

      function callModel(): Promise<void> {
        if (step.type === 'agent') return context.callModel();
        const hasCalled = context.messages().at(-1)?.role === 'tool';
        const calls = [{ name: step.tool, args: inputs }];
        return context.respond(hasCalled ? { text: 'Done.' } : { calls });
      }

      /** The gate waits only for an unknown outcome, and an automation waits for nobody. */
      function end(ending: Ending): void {
        context.end(ending.status === 'waiting' ? failed('automation_outcome_unknown') : ending);
      }

      return agentLoop.run({ ...context, nextStep, callModel, end }, request);
    },
  };
}
