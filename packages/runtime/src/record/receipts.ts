import { clip, sha256 } from '@tollgate/toolset/internal';
import type { DecisionReceipt, Json, Outcome, Principal } from '@tollgate/types';
import { keyOf } from '../state/call.ts';
import type { Call, GivenAnswer } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';

const PREVIEW_CHARACTERS = 500;

function invocationOf({
  intent,
  ended,
}: Call['attempts'][number]): DecisionReceipt['invocations'][number] {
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
  const { opened, decided, intent, answers, ended, escalated, expired } = call;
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
    escalatedTo: escalated.length > 0 ? [...new Set(escalated.map(({ role }) => role))] : undefined,
    expiredAt: expired?.time,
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

function withoutDetails(failure: Extract<Outcome, { status: 'failure' }>): typeof failure {
  const shown = { ...failure };
  delete shown.details;
  return shown;
}

/** A call has one once it has been started or refused. */
export function receiptOf(state: SessionState, call: Call): DecisionReceipt | undefined {
  const { outcome } = call;
  if (!outcome) return undefined;
  if (outcome.status === 'unknown') return { ...draftOf(state, call), outcome };
  if (outcome.status === 'failure')
    return { ...draftOf(state, call), outcome: withoutDetails(outcome) };
  const summary = clip(outcome.output, PREVIEW_CHARACTERS);
  return { ...draftOf(state, call), outcome: { status: 'success', summary } };
}

/** In the order in which the calls were made. */
export function receiptsOf(state: SessionState): DecisionReceipt[] {
  return [...state.calls.values()].flatMap((call) => receiptOf(state, call) ?? []);
}
