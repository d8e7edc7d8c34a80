import { clip, sha256 } from '@tollgate/toolset/internal';
import type {
  Attributes,
  CallId,
  Effect,
  EventId,
  Json,
  LeaseId,
  Outcome,
  Principal,
  RejectionReason,
  RequestId,
  SessionId,
  Speaker,
  TurnId,
  Verdict,
} from '@tollgate/types';
import { keyOf } from '../state/call.ts';
import type { Call, GivenAnswer } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';

const PREVIEW_CHARACTERS = 500;

/** One attempt to run a call. */
interface ReceiptInvocation {
  readonly tool: string;
  readonly args: Json;
  readonly leaseId: LeaseId;
  readonly startedAt: number;
  /** These four are missing while the attempt's outcome is not known. */
  readonly finishedAt?: number;
  readonly success?: boolean;
  readonly resultPreview?: string;
  /** The SHA-256 of the result as it was stored. */
  readonly resultDigest?: string;
}

/** Who allowed one call, and what came of it. It is read from the signed journal. */
export interface DecisionReceipt {
  readonly id: CallId;
  readonly sessionId: SessionId;
  /** Missing for a direct call. */
  readonly turnId?: TurnId;
  readonly tool: string;
  /** Missing if the call was rejected before the policy saw it. */
  readonly effect?: Effect;
  /** What was asked for, even if it was refused or edited. Missing if that was not JSON. */
  readonly requestedArgs?: Json;
  readonly attributes?: Attributes;
  /** The request that people answered or, if none was needed, the call. */
  readonly proposalId: string;
  /** The events that led to it: the user's message, the response, and each request and answer. */
  readonly inputs: readonly EventId[];
  readonly governance: {
    /** Missing if the call was rejected before the policy saw it. */
    readonly verdict?: Verdict;
    /** Who made the request, and the others who spoke in its turn. The verdict is for them all. */
    readonly caller?: string;
    readonly speakers?: readonly Speaker[];
    /** Those on whose approval it last started. */
    readonly approvers: readonly Principal[];
    /** Every answer, in order. Missing if there was none. */
    readonly answers?: readonly GivenAnswer[];
    readonly editedBy?: Principal;
    readonly deniedBy?: Principal;
    readonly settledBy?: Principal;
    readonly rejection?: RejectionReason;
  };
  /** How often this very action had already happened, or may have. */
  readonly repeats: number;
  /** The identical call, with no known outcome, whose idempotency key this one had. */
  readonly retryOf?: CallId;
  /** After a failure that proves nothing: the id with which a person can settle it. */
  readonly settleId?: RequestId;
  /** Once it has started: the key that a downstream service saw. */
  readonly idempotencyKey?: string;
  readonly leaseIds: readonly LeaseId[];
  readonly invocations: readonly ReceiptInvocation[];
  readonly outcome:
    | { readonly status: 'success'; readonly summary: string }
    | Exclude<Outcome, { status: 'success' }>;
  readonly violation?: string;
  /** What the handler reported after it had been given up on. */
  readonly lateResult?: Outcome;
  readonly observations?: readonly Json[];
  readonly artifacts?: readonly Json[];
  /** For `delegate`: the session that holds the child's receipts. */
  readonly childSessionId?: SessionId;
  /** The event that ended the child's work. A child's journal that lacks it has been cut back. */
  readonly childLastEventId?: EventId;
}

function invocationOf({ intent, ended }: Call['attempts'][number]): ReceiptInvocation {
  const { tool, args } = intent.proposal.facts;
  const invocation = { tool, args, leaseId: intent.lease.id, startedAt: intent.time };
  if (!ended) return invocation;
  const { outcome, at: finishedAt } = ended;
  const success = outcome.status === 'success';
  const result = success ? outcome.output : outcome.error;
  const resultPreview = clip(result, PREVIEW_CHARACTERS);
  return { ...invocation, finishedAt, success, resultPreview, resultDigest: sha256(result) };
}

function governanceOf(call: Call): DecisionReceipt['governance'] {
  const { opened, decided, intent, answers, ended } = call;
  const lastTo = (kind: GivenAnswer['kind']): Principal | undefined =>
    answers.findLast((answer) => answer.kind === kind && answer.hadEffect)?.by;
  const grant = intent?.lease.grantedBy;
  return {
    verdict: decided?.verdict,
    caller: 'caller' in opened ? opened.caller : decided?.facts.caller,
    speakers: decided?.facts.speakers,
    approvers: grant?.kind === 'person' ? grant.approvers : [],
    answers: answers.length > 0 ? answers : undefined,
    editedBy: lastTo('edit'),
    deniedBy: lastTo('deny'),
    settledBy: lastTo('settle'),
    rejection: ended?.type === 'call_rejected' ? ended.reason : undefined,
  };
}

/** All of a call's receipt but its outcome, which it may not have yet. */
export function draftOf(state: SessionState, call: Call): Omit<DecisionReceipt, 'outcome'> {
  const { id, tool, opened, requested, decided, intent, attempts, observations } = call;
  const finished = call.ended?.type === 'call_finished' ? call.ended : undefined;
  return {
    id,
    sessionId: state.sessionId,
    turnId: opened.turnId,
    tool,
    effect: decided?.facts.effect,
    requestedArgs:
      requested.malformed === undefined ? (JSON.parse(requested.arguments) as Json) : undefined,
    attributes: decided ? decided.facts.attributes : state.attributes,
    proposalId: call.askedId ?? id,
    inputs: [...call.inputs],
    governance: governanceOf(call),
    repeats: call.repeats,
    retryOf: call.retry?.retryOf,
    settleId: call.unproven?.requestId,
    idempotencyKey: intent && keyOf(call),
    leaseIds: attempts.map((attempt) => attempt.intent.lease.id),
    invocations: attempts.map(invocationOf),
    violation: finished?.violation,
    lateResult: call.lateResult,
    observations: observations.length > 0 ? [...observations] : undefined,
    artifacts: finished?.artifacts,
    // A delegation that was stopped between its intent and its start has no child.
    childSessionId: finished && !finished.child ? undefined : intent?.child?.sessionId,
    childLastEventId: finished?.child?.lastEventId,
  };
}

/** A receipt for each call that has been started or refused, in the order in which they were made. */
export function receiptsOf(state: SessionState): DecisionReceipt[] {
  return [...state.calls.values()].flatMap((call) => {
    const { outcome } = call;
    if (!outcome) return [];
    if (outcome.status !== 'success') return { ...draftOf(state, call), outcome };
    const summary = clip(outcome.output, PREVIEW_CHARACTERS);
    return { ...draftOf(state, call), outcome: { status: 'success', summary } };
  });
}
