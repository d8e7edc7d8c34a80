import { clip, sha256 } from '@tollgate/toolset/internal';
import type {
  CallId,
  EventId,
  Json,
  LeaseId,
  Outcome,
  Principal,
  RejectionReason,
  RuntimeEvent,
  SessionId,
  TurnId,
  Verdict,
} from '@tollgate/types';
import { isEffective } from '../state/fold-inbox.ts';
import { fold } from '../state/fold.ts';
import { emptyState, present } from '../state/state.ts';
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
  /** The SHA-256 of the result as it was recorded, after capping. */
  readonly resultDigest?: string;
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
    readonly approvers: readonly Principal[];
    readonly editedBy?: Principal;
    readonly deniedBy?: Principal;
    readonly settledBy?: Principal;
    readonly rejection?: RejectionReason;
  };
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

function conclude(draft: Draft, outcome: Outcome, finishedAt: number): Draft {
  if (outcome.status === 'unknown') return { ...draft, outcome };
  const success = outcome.status === 'success';
  const result = success ? outcome.output : outcome.error;
  const resultPreview = clip(result, PREVIEW_CHARACTERS);
  const last = present(draft.invocations.at(-1), 'invocation');
  const finished =
    last.finishedAt === undefined
      ? { ...last, finishedAt, success, resultPreview, resultDigest: sha256(result) }
      : last;
  return {
    ...draft,
    invocations: draft.invocations.with(-1, finished),
    outcome: success ? { status: 'success', summary: resultPreview } : outcome,
  };
}

const NOT_HAPPENED: Outcome = {
  status: 'failure',
  code: 'not_happened',
  error: 'It was found not to have happened.',
};

/** Adds what one event says of a call. The call is as the fold has it before that event. */
function amend(draft: Draft, event: RuntimeEvent, call: Call): Draft {
  const led: Draft = { ...draft, inputs: [...draft.inputs, event.id] };
  switch (event.type) {
    case 'request_opened':
      if (event.request.kind !== 'approval') return led;
      return govern(
        { ...led, proposalId: event.requestId },
        { verdict: event.request.proposal.verdict },
      );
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
    case 'call_rejected':
      return govern(
        { ...draft, outcome: { status: 'failure', code: event.reason, error: event.message } },
        { rejection: event.reason, verdict: event.proposal?.verdict ?? draft.governance.verdict },
      );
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
      const approvers = lease.grantedBy.kind === 'person' ? lease.grantedBy.approvers : [];
      return govern(started, { verdict: proposal.verdict, approvers });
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

function callConcerned(state: SessionState, event: RuntimeEvent): Call | undefined {
  if ('callId' in event) return state.calls.get(event.callId);
  const isAnswer = event.type === 'request_answered' && isEffective(state, event);
  return isAnswer ? state.requests.get(event.requestId) : undefined;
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
    const call = callConcerned(state, event);
    if (call)
      drafts.set(call.part.id, amend(present(drafts.get(call.part.id), 'receipt'), event, call));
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
        leaseIds: [],
        invocations: [],
      });
    }
  }
  return [...drafts.values()].flatMap(({ outcome, ...draft }) =>
    outcome ? [{ ...draft, outcome }] : [],
  );
}
