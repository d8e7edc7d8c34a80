import type { Capability, SubagentResult, SubagentSession } from '@tollgate/ports';
import type { Dispatcher } from '@tollgate/toolset';
import { idempotencyKeyOf, storedResult, successOf } from '@tollgate/toolset/internal';
import type { Budget, ChildLink, Outcome, Proposal, SessionId } from '@tollgate/types';
import { present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import type { Turn } from '../state/turn.ts';
import { DELEGATE_TOOL } from './agent.ts';
import { remainder } from './limits.ts';
import type { Run } from './run.ts';

/**
 * The child that a call would run, if it is a delegation. Its id follows from the call's, so a crash
 * leads back to the same child. Delegations run one at a time, so each may have all that is left.
 */
export function childLinkOf(
  { catalog }: Dispatcher,
  turn: Turn,
  budget: Budget,
  { id, opened }: Call,
  { facts }: Proposal,
): ChildLink | undefined {
  if (facts.tool !== DELEGATE_TOOL || catalog.find(facts.tool)?.origin !== 'builtin')
    return undefined;
  const { agent: name, task } = facts.args as { agent: string; task: string };
  const sessionId = `child-${idempotencyKeyOf(opened.sessionId, id).slice(0, 20)}` as SessionId;
  const left = remainder(turn, budget);
  if (left.maxToolCalls) left.maxToolCalls--;
  return { sessionId, agent: name, task, budget: left };
}

function outcomeOf({ status, finalOutput, failure, actions }: SubagentResult): Outcome {
  if (status === 'completed') return successOf({ output: finalOutput });
  const done =
    actions.length > 0
      ? ['Before that it took these actions:', ...actions]
      : ['It took no action.'];
  const { text: error, ...cut } = storedResult(
    [`The agent did not finish. ${failure?.message ?? ''}`, ...done].join('\n'),
  );
  return { status: 'failure', code: failure?.class ?? 'failed', error, ...cut };
}

/** Starts a call's child or goes on with it. False if the child is waiting. */
export async function attendChild(
  run: Run,
  subagent: SubagentSession,
  capability: Capability,
  call: Call,
): Promise<boolean> {
  const { state, turn, writer } = run;
  const { runId, child } = present(call.intent, 'intent');
  const result = await subagent.execute(run.operation(), {
    ...present(child, 'child'),
    callId: call.id,
    lineage: { parentSessionId: state.sessionId, parentRunId: runId, parentTurnId: turn.turnId },
    capability,
    // A child reads its parents' deeds where they are, so that each does not store a copy.
    inherits: {
      tainted: state.tainted,
      doubts: [...state.doubts.values()],
      redacted: state.hasShownMark || undefined,
    },
  });
  if (result.status === 'waiting') return false;
  const { spent, inherits, lastEventId } = result;
  writer.record({
    type: 'call_finished',
    callId: call.id,
    outcome: outcomeOf(result),
    child: { spent, inherits, lastEventId },
  });
  return true;
}
