import { clip, sha256 } from '@tollgate/toolset/internal';
import type {
  CallId,
  EventId,
  EventOf,
  Json,
  LeaseId,
  Outcome,
  Principal,
  Proposal,
  RejectionReason,
  RequestId,
  RuntimeEvent,
  SessionId,
  Speaker,
  TurnId,
  Verdict,
} from '@tollgate/types';
import { isEffective, revivedBy } from '../state/fold-inbox.ts';
import { fold } from '../state/fold.ts';
import { emptyState } from '../state/state.ts';
import type { Call, SessionState } from '../state/state.ts';
import { confirmationText } from '../state/wording.ts';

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

/** One answer that a person gave about a call. `kind` is an open set. */
interface ReceiptAnswer {
  readonly requestId: RequestId;
  readonly kind: 'approve' | 'edit' | 'deny' | 'reply' | 'settle';
  readonly by: Principal;
  readonly at: number;
  /** False for one that came too late, and for an approval that the call did not start on. */
  readonly hadEffect: boolean;
}

/** Who allowed one call, and what came of it. It is read from the signed journal. */
export interface DecisionReceipt {
  readonly id: CallId;
  readonly sessionId: SessionId;
  readonly turnId: TurnId;
  readonly tool: string;
  /** What the model asked for, even if it was refused or edited. Missing if that was not JSON. */
  readonly requestedArgs?: Json;
  /** The request that people answered or, if none was needed, the call. */
  readonly proposalId: string;
  /** The events that led to it: the user's message, the response, and each request and answer. */
  readonly inputs: readonly EventId[];
  readonly governance: {
    /** Missing if the call was rejected before the policy saw it. */
    readonly verdict?: Verdict;
    /** Who made the turn's request, and the others who spoke in it. The verdict is for them all. */
    readonly caller?: string;
    readonly speakers?: readonly Speaker[];
    /** Those on whose approval it last started. */
    readonly approvers: readonly Principal[];
    /** Every answer, in order. Missing if there was none. */
    readonly answers?: readonly ReceiptAnswer[];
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

type Draft = Omit<DecisionReceipt, 'outcome'> & Partial<Pick<DecisionReceipt, 'outcome'>>;

function govern(draft: Draft, change: Partial<Draft['governance']>): Draft {
  return { ...draft, governance: { ...draft.governance, ...change } };
}

function decided(draft: Draft, { facts, verdict }: Proposal): Draft {
  const { caller, speakers, repeats = 0 } = facts;
  return govern({ ...draft, repeats }, { verdict, caller, speakers });
}

function withAnswer(draft: Draft, event: EventOf<'request_answered'>, isHeard: boolean): Draft {
  const { requestId, by, sentAt: at, answer } = event;
  const kind = answer.kind === 'approve' && answer.args !== undefined ? 'edit' : answer.kind;
  const given = { requestId, kind, by, at, hadEffect: isHeard && kind !== 'approve' } as const;
  return govern(draft, { answers: [...(draft.governance.answers ?? []), given] });
}

/** An approval has its effect when the call starts on it. */
function withApprovalsUsed(draft: Draft, { approval }: Call): Draft {
  const wasUsed = ({ requestId, by, at }: ReceiptAnswer): boolean =>
    requestId === approval?.requestId &&
    approval.approvals.some((one) => one.by === by && one.at === at);
  const answers = draft.governance.answers?.map((answer) =>
    wasUsed(answer) ? { ...answer, hadEffect: true } : answer,
  );
  return govern(draft, { answers });
}

function conclude(draft: Draft, outcome: Outcome, finishedAt: number): Draft {
  if (outcome.status === 'unknown') return { ...draft, outcome };
  const success = outcome.status === 'success';
  const result = success ? outcome.output : outcome.error;
  const resultPreview = clip(result, PREVIEW_CHARACTERS);
  const ending = { finishedAt, success, resultPreview, resultDigest: sha256(result) };
  // A retry that was found to have happened already has made no attempt.
  const last = draft.invocations.at(-1);
  const isOpen = last && last.finishedAt === undefined;
  return {
    ...draft,
    invocations: isOpen ? draft.invocations.with(-1, { ...last, ...ending }) : draft.invocations,
    outcome: success ? { status: 'success', summary: resultPreview } : outcome,
  };
}

const NOT_HAPPENED: Outcome = {
  status: 'failure',
  code: 'not_happened',
  error: 'It was found not to have happened.',
  proven: true,
};

/** Adds what one event says of a call. The call is as the fold has it before that event. */
function amend(draft: Draft, event: RuntimeEvent, call: Call): Draft {
  const led: Draft = { ...draft, inputs: [...draft.inputs, event.id] };
  switch (event.type) {
    case 'request_opened':
      if (event.request.kind !== 'approval') return led;
      return decided({ ...led, proposalId: event.requestId }, event.request.proposal);
    case 'request_answered': {
      const { answer, by } = event;
      if (answer.kind === 'deny') return govern(led, { deniedBy: by });
      if (answer.kind === 'approve' && answer.args !== undefined)
        return govern(led, { editedBy: by });
      if (answer.kind !== 'settle') return led;
      const happened: Outcome = { status: 'success', output: confirmationText(answer.result) };
      return govern(
        conclude(led, answer.outcome === 'happened' ? happened : NOT_HAPPENED, event.sentAt),
        { settledBy: by },
      );
    }
    case 'call_rejected': {
      const { reason, message, proposal } = event;
      const outcome = { status: 'failure', code: reason, error: message } as const;
      return govern(
        { ...(proposal ? decided(draft, proposal) : draft), outcome },
        { rejection: reason },
      );
    }
    case 'call_retried':
      return { ...led, retryOf: event.retryOf };
    case 'call_started': {
      const { lease, proposal, child, time } = event;
      const invocation = {
        tool: call.part.name,
        args: proposal.facts.args,
        leaseId: lease.id,
        startedAt: time,
      };
      const started: Draft = {
        ...draft,
        leaseIds: [...draft.leaseIds, lease.id],
        invocations: [...draft.invocations, invocation],
        outcome: { status: 'unknown', reason: 'It has started, and no outcome is recorded.' },
        childSessionId: child?.sessionId,
      };
      if (lease.grantedBy.kind === 'rule')
        return govern(decided(started, proposal), { approvers: [] });
      const { approvers } = lease.grantedBy;
      return govern(withApprovalsUsed(decided(started, proposal), call), { approvers });
    }
    case 'call_observed':
      return { ...draft, observations: [...(draft.observations ?? []), event.observation] };
    case 'call_reconciled':
      return event.happened ? led : conclude(led, NOT_HAPPENED, event.time);
    case 'call_finished':
      return {
        ...conclude(draft, event.outcome, event.time),
        violation: event.violation,
        artifacts: event.artifacts,
        // A delegation that was stopped between its intent and its start has no child.
        childSessionId: event.child && draft.childSessionId,
        childLastEventId: event.child?.lastEventId,
      };
    case 'late_result':
      return { ...draft, lateResult: event.outcome };
    default:
      return draft;
  }
}

/** Adds what an event says of the calls that it concerns. The state is as it was before that event. */
function amendAll(drafts: Map<CallId, Draft>, state: SessionState, event: RuntimeEvent): void {
  const change = (callId: CallId, how: (draft: Draft) => Draft): void => {
    const draft = drafts.get(callId);
    if (draft) drafts.set(callId, how(draft));
  };
  if (event.type === 'request_answered') {
    const call = state.requests.get(event.requestId);
    if (!call) return;
    const isHeard = isEffective(state, event);
    change(call.part.id, (draft) =>
      withAnswer(isHeard ? amend(draft, event, call) : draft, event, isHeard),
    );
    return;
  }
  const call = 'callId' in event ? state.calls.get(event.callId) : undefined;
  if (call) change(call.part.id, (draft) => amend(draft, event, call));

  // Whatever was started in the belief that this had not happened turns out to be a repeat.
  const revived = event.type === 'late_result' ? revivedBy(state, event) : undefined;
  if (!revived) return;
  const alike = state.deeds.like(revived);
  const since = alike.slice(alike.indexOf(state.deeds.latest(revived)) + 1);
  for (const callId of new Set(since.map((deed) => deed.callId)))
    change(callId, (draft) => ({ ...draft, repeats: draft.repeats + 1 }));
}

/** A receipt for each call that has been started or refused, in the model's order. */
export function receiptsOf(
  sessionId: SessionId,
  events: readonly RuntimeEvent[],
): DecisionReceipt[] {
  const state = emptyState(sessionId);
  const drafts = new Map<CallId, Draft>();
  let asked: EventId[] = [];
  for (const event of events) {
    amendAll(drafts, state, event);
    fold(state, event);
    if (event.type === 'turn_started') asked = state.turn?.opening ? [state.turn.opening.id] : [];
    if (event.type === 'user_message') asked.push(event.id);
    if (event.type !== 'model_response') continue;
    for (const { part } of state.step) {
      drafts.set(part.id, {
        id: part.id,
        sessionId,
        turnId: event.turnId,
        tool: part.name,
        requestedArgs:
          part.malformed === undefined ? (JSON.parse(part.arguments) as Json) : undefined,
        proposalId: part.id,
        inputs: [...asked, event.id],
        governance: { approvers: [] },
        repeats: 0,
        leaseIds: [],
        invocations: [],
      });
    }
  }
  return [...drafts.values()].flatMap(({ outcome, ...draft }) =>
    outcome
      ? [{ ...draft, outcome, settleId: state.calls.get(draft.id)?.unproven?.requestId }]
      : [],
  );
}
