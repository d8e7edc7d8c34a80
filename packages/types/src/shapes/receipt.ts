import { z } from 'zod';
import { StoredAttributes } from '../attributes.ts';
import { Effect, Outcome, RejectionReason, Verdict } from '../governance.ts';
import { CallId, EventId, LeaseId, RequestId, SessionId, TurnId } from '../ids.ts';
import { Principal, Speaker } from '../invocation.ts';
import type { Json } from '../json.ts';
import type { ToolImageReference } from '../media.ts';
import { list, openSet, stored } from './parts.ts';
import type { WaitingRequest } from './waiting-request.ts';

const GivenAnswer = z
  .object({
    requestId: RequestId,
    kind: openSet(['approve', 'edit', 'deny', 'reply', 'settle']),
    by: Principal,
    at: z.number(),
    /** What they gave with an approval or a denial, such as a ticket's number. */
    reason: z.string().optional(),
    /** False for one that came too late, and for an approval that the call did not start on. */
    hadEffect: z.boolean(),
  })
  .readonly();

const Governance = z.object({
  /** Missing if the call was rejected before the policy saw it. */
  verdict: Verdict.optional(),
  /** Who made the request, and the others who spoke in its turn. The verdict is for them all. */
  caller: z.string().optional(),
  speakers: list(Speaker).optional(),
  /** Those on whose approval it last started. */
  approvers: list(Principal),
  /** Every answer, in order. Missing if there was none. */
  answers: list(GivenAnswer).optional(),
  editedBy: Principal.optional(),
  deniedBy: Principal.optional(),
  settledBy: Principal.optional(),
  /** The roles that its requests were escalated to, and when one ran out unanswered. */
  escalatedTo: list(z.string()).optional(),
  expiredAt: z.number().optional(),
  rejection: openSet(RejectionReason.options).optional(),
});

const Attempt = z.object({
  tool: z.string(),
  args: stored(),
  leaseId: LeaseId,
  startedAt: z.number(),
  /** These four are missing while the attempt's outcome is not known. */
  finishedAt: z.number().optional(),
  success: z.boolean().optional(),
  resultPreview: z.string().optional(),
  /** The SHA-256 of the result as it was stored. */
  resultDigest: z.string().optional(),
});

const Summarised = z.object({ status: z.literal('success'), summary: z.string() }).readonly();
const [, Failed, Unknown] = Outcome.options;

export const DecisionReceipt = z
  .object({
    id: CallId,
    sessionId: SessionId,
    /** Missing for a direct call. */
    turnId: TurnId.optional(),
    tool: z.string(),
    /** Missing if the call was rejected before the policy saw it. */
    effect: openSet(Effect.options).optional(),
    /** What was asked for, even if it was refused or edited. Missing if that was not JSON. */
    requestedArgs: stored().optional(),
    attributes: StoredAttributes.optional(),
    /** The request that people answered or, if none was needed, the call. */
    proposalId: z.string(),
    /** The events that led to it: the user's message, the response, and each request and answer. */
    inputs: list(EventId),
    governance: Governance.readonly(),
    /** How often this very action had already happened, or may have. */
    repeats: z.number(),
    /** The identical call, with no known outcome, whose idempotency key this one had. */
    retryOf: CallId.optional(),
    /** After a failure that proves nothing: the id with which a person can settle it. */
    settleId: RequestId.optional(),
    /** Once it has started: the key that a downstream service saw. */
    idempotencyKey: z.string().optional(),
    leaseIds: list(LeaseId),
    /** Each attempt to run it. */
    invocations: list(Attempt.readonly()),
    outcome: z.union([Summarised, Failed, Unknown]),
    violation: z.string().optional(),
    /** What the handler reported after it had been given up on. */
    lateResult: Outcome.optional(),
    observations: list(stored()).optional(),
    artifacts: list(stored()).optional(),
    /** For `delegate`: the session that holds the child's receipts. */
    childSessionId: SessionId.optional(),
    /** The event that ended the child's work. A child's journal that lacks it has been cut back. */
    childLastEventId: EventId.optional(),
  })
  .meta({ id: 'Receipt' });
/** Who allowed one call, and what came of it. It is read from the signed journal. */
export type DecisionReceipt = Readonly<z.infer<typeof DecisionReceipt>>;

/** A call as it stands, for a page or a terminal to draw. `status` is an open set. */
export interface CallAccount extends Omit<DecisionReceipt, 'outcome'> {
  readonly status:
    'pending' | 'waiting' | 'running' | 'unknown' | 'rejected' | 'success' | 'failure';
  /** As it ran, or would run. */
  readonly args: Json;
  /** With its result whole. */
  readonly outcome?: Outcome;
  readonly images?: readonly ToolImageReference[];
  /** Its request, if that has all its approvals and can still be denied. No list shows it. */
  readonly approved?: WaitingRequest;
}
