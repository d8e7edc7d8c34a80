import type { Policy } from '@tollgate/toolset';
import { isGateRule } from '@tollgate/toolset/internal';
import type {
  CallFacts,
  CallId,
  Proposal,
  RuntimeEvent,
  SessionId,
  Verdict,
} from '@tollgate/types';

/** A recorded call that today's policy would decide differently. */
export interface PolicyDifference {
  readonly sessionId: SessionId;
  readonly callId: CallId;
  readonly facts: CallFacts;
  readonly recorded: Verdict;
  readonly replayed: Verdict;
}

function proposalIn(event: RuntimeEvent): Proposal | undefined {
  if (event.type === 'request_opened')
    return event.request.kind === 'approval' ? event.request.proposal : undefined;
  return event.type === 'call_started' || event.type === 'call_rejected'
    ? event.proposal
    : undefined;
}

/** A verdict's force. Asking about a repeat or an unknown outcome was the gate's doing, not the policy's. */
function forceOf({ decision, rules, quorums = [] }: Verdict): string {
  if (decision === 'ask' && rules.every(isGateRule)) return 'allow';
  const needs = quorums.map(({ approvers, role, selfApproval }) =>
    JSON.stringify([approvers, role, selfApproval]),
  );
  return [decision, ...new Set(needs.sort())].join();
}

/** Puts each call's last recorded facts to a policy. No tool runs. */
export async function replayPolicy(
  policy: Policy,
  events: readonly RuntimeEvent[],
): Promise<PolicyDifference[]> {
  const decided = new Map<CallId, { sessionId: SessionId; proposal: Proposal }>();
  for (const event of events) {
    const proposal = proposalIn(event);
    if (proposal && 'callId' in event)
      decided.set(event.callId, { sessionId: event.sessionId, proposal });
  }
  const differences: PolicyDifference[] = [];
  for (const [callId, { sessionId, proposal }] of decided) {
    const { facts, verdict: recorded, concealed } = proposal;
    const replayed = await policy.decide(facts);
    // That policy has decided on the real values, of which the record has only stand-ins.
    if (concealed && replayed.policyDigest === recorded.policyDigest) continue;
    if (forceOf(replayed) !== forceOf(recorded))
      differences.push({ sessionId, callId, facts, recorded, replayed });
  }
  return differences;
}
