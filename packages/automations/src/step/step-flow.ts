import { agentLoop } from '@tollgate/runtime';
import type { AgentFlow, InvocationContext } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { CallId, Ending } from '@tollgate/types';
import type { AgentStep, Step } from '../definition/checked.ts';
import { toolsOf } from '../definition/nodes.ts';
import type { FailureCode } from '../ledger/failure-codes.ts';
import type { Ledger } from '../ledger/ledger.ts';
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
  if (ledger.setup.isDraining) throw draining();
  if (kind === 'calls')
    return ledger.draw(step.id, openCalls(context))
      ? undefined
      : 'automation_tool_call_limit_reached';
  return (await grantFor(ledger, toolsOf(step))) ? undefined : 'automation_operation_unavailable';
}

/** The runtime's own loop, held to the run's bounds. */
export function stepFlow(ledger: Ledger, step: AgentStep): AgentFlow {
  return {
    run(context, request) {
      async function nextStep(): Promise<NextStep> {
        const next = await context.nextStep();
        const code = await objection(ledger, step, context, next);
        return code ? { kind: 'end', ending: failed(code) } : next;
      }

      /** The gate waits only for an unknown outcome, and an automation waits for nobody. */
      function end(ending: Ending): void {
        context.end(ending.status === 'waiting' ? failed('automation_outcome_unknown') : ending);
      }

      return agentLoop.run({ ...context, nextStep, end }, request);
    },
  };
}
