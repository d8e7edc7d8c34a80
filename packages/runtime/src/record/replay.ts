import type { Policy } from '@tollgate/toolset';
import { isGateRule } from '@tollgate/toolset/internal';
import type { CallFacts, CallId, SessionId, Verdict } from '@tollgate/types';
import type { SessionState } from '../state/state.ts';

/** A recorded call that today's policy would decide differently. */
export interface PolicyDifference {
  readonly sessionId: SessionId;
  readonly callId: CallId;
  readonly facts: CallFacts;
  readonly recorded: Verdict;
  readonly replayed: Verdict;
}

/** A verdict's force. Asking about a repeat or an unknown outcome was the gate's doing, not the policy's. */
function forceOf({ decision, rules, grounds = rules, quorums = [] }: Verdict): string {
  if (decision === 'ask' && grounds.every(isGateRule)) return 'allow';
  const needs = quorums.map(({ approvers, role, selfApproval }) =>
    JSON.stringify([approvers, role, selfApproval]),
  );
  return [decision, ...new Set(needs.sort())].join();
}

/** Puts each call's last recorded facts to a policy. No tool runs. */
export async function replayPolicy(
  policy: Policy,
  { sessionId, calls }: SessionState,
): Promise<PolicyDifference[]> {
  const differences: PolicyDifference[] = [];
  for (const { id: callId, decided } of calls.values()) {
    if (!decided) continue;
    const { facts, verdict: recorded, concealed } = decided;
    const replayed = await policy.decide(facts);
    // That policy has decided on the real values, of which the record has only stand-ins.
    if (concealed && replayed.policyDigest === recorded.policyDigest) continue;
    if (forceOf(replayed) !== forceOf(recorded))
      differences.push({ sessionId, callId, facts, recorded, replayed });
  }
  return differences;
}
