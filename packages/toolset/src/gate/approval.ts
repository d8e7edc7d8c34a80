import type { Approval, Principal, Proposal, Quorum } from '@tollgate/types';

const APPROVAL_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** A stored proposal, and the consent that it has so far. */
export interface Consent {
  readonly proposal: Proposal;
  readonly approvals: readonly Approval[];
}

/** "Lead" and " lead" are one person, so that no one can approve twice by respelling a name. */
export function samePerson(one: Principal, other: Principal): boolean {
  const normal = ({ id }: Principal): string => id.normalize('NFKC').trim().toLowerCase();
  return normal(one) === normal(other);
}

/** Whether a person's approval counts towards a quorum. */
export function countsFor({ role }: Quorum, by: Principal): boolean {
  return role === undefined || (by.authenticated && by.roles?.includes(role) === true);
}

/** The quorums that still lack approvers. Each approval must be from a distinct person. */
export function unmetQuorums({ proposal, approvals }: Consent): Quorum[] {
  const { quorums = [{ approvers: 1 }] } = proposal.verdict;
  return quorums.filter(
    (quorum) => approvals.filter(({ by }) => countsFor(quorum, by)).length < quorum.approvers,
  );
}

/** Why consent to an earlier proposal does not extend to today's, if it does not. */
export function lapse(
  { proposal: earlier, approvals }: Consent,
  today: Proposal,
  now: number,
): string | undefined {
  if (earlier.argsHash !== today.argsHash) return 'the arguments changed';
  if (earlier.toolDigest !== today.toolDigest) return "the tool's definition changed";
  if (earlier.verdict.policyDigest !== today.verdict.policyDigest) return 'the policy changed';
  if (JSON.stringify(earlier.facts.footprint) !== JSON.stringify(today.facts.footprint)) {
    return 'what the call would touch changed';
  }
  const isAsked = (quorum: Quorum): boolean =>
    earlier.verdict.quorums?.some(
      ({ role, approvers }) => role === quorum.role && approvers >= quorum.approvers,
    ) === true;
  const sameGrounds = today.verdict.rules.every((rule) => earlier.verdict.rules.includes(rule));
  if (!sameGrounds || today.verdict.quorums?.every(isAsked) === false)
    return 'there is a new reason to ask';
  if (approvals.some(({ at }) => now - at >= APPROVAL_LIFETIME_MS)) return 'the approval expired';
  return undefined;
}
