import { isDeepStrictEqual } from 'node:util';
import { unmetQuorums } from '@tollgate/toolset/internal';
import type { Deed, EventId } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { callText } from './actions.ts';
import { finishCall, keepWhole, resetCall, settleDeed } from './fold-calls.ts';
import { addressed, refusalOf, requestHashOf } from './request.ts';
import { hear } from './speakers.ts';
import { openTurn, present } from './state.ts';
import type { Call, SessionState } from './state.ts';
import { confirmationText, excerptText, lateSuccessText, settlementText } from './wording.ts';

type Answered = Extract<InboxEntry, { type: 'request_answered' }>;
type Cancel = Extract<InboxEntry, { type: 'cancel_requested' }>;
type LateResult = Extract<InboxEntry, { type: 'late_result' }>;

/** Whether an answer takes effect. One can be stored in good faith just as its request closes. */
export function isEffective(state: SessionState, entry: Answered): boolean {
  if (refusalOf(state, entry)) return false;
  return entry.requestHash === requestHashOf(present(addressed(state, entry), 'request'));
}

function approve(
  call: Call,
  { by, sentAt }: Answered,
  { args, keptApart, selfApproval }: Extract<Answered['answer'], { kind: 'approve' }>,
): void {
  const approval = present(call.approval, 'approval');
  const consent = { by, at: sentAt, selfApproval };
  if (args !== undefined) {
    const shown = approval.proposal;
    call.edit = { arguments: JSON.stringify(args), keptApart, by, consent: { ...consent, shown } };
    call.turn.mayHaveBlobs ||= keptApart !== undefined;
    call.proposal = undefined;
    // Only other arguments make it another action, with a key of its own.
    if (keptApart !== undefined || !isDeepStrictEqual(args, call.retry?.args))
      call.retry = undefined;
    call.lapsed = undefined;
    call.approval = undefined;
    call.request = undefined;
    return;
  }
  approval.approvals = [...approval.approvals, consent];
  if (unmetQuorums(approval).length === 0) call.request = undefined;
}

function foldAnswer(state: SessionState, entry: Answered, eventId: EventId): void {
  const { requestId, by, answer } = entry;
  const call = present(state.requests.get(requestId), 'request');
  if (answer.kind === 'approve') return approve(call, entry, answer);
  const { request } = present(addressed(state, entry), 'request');
  call.request = undefined;
  switch (answer.kind) {
    case 'deny':
      if (request.kind === 'approval')
        call.denial = { by, reason: answer.reason, proposal: request.proposal };
      call.deniable = [];
      // The model reads a reason as it would a correction.
      if (answer.reason) hear(call.turn, by, { onlyAnswered: true });
      break;
    case 'reply':
      hear(call.turn, by, { onlyAnswered: true });
      call.answers.push(answer.value);
      break;
    case 'settle': {
      state.doubts.delete(requestId);
      const happened = answer.outcome === 'happened';
      const { result = '', shown } = answer;
      if (call.phase === 'done') {
        if (shown !== undefined) keepWhole(state, call, result);
        const told = shown === undefined ? result : excerptText(call.part.id, shown);
        call.settlement = settlementText(callText(call), happened, told);
        call.unproven = undefined;
        state.settlements.push(call.settlement);
        // A person's word does not outweigh the handler's own report of success.
        settleDeed(state, call, happened || call.evidence?.status === 'success');
      } else if (happened) {
        const output = confirmationText(result);
        finishCall(state, call, eventId, { status: 'success', output, shown });
      } else {
        const hasSucceeded = call.evidence?.status === 'success';
        resetCall(state, call);
        if (hasSucceeded) settleDeed(state, call, true);
      }
    }
  }
}

function foldCancel(state: SessionState, { cancels, starting }: Cancel): void {
  if (starting !== undefined) state.cancelled.add(starting);
  if (cancels !== undefined && cancels !== state.turn?.invocationId) {
    state.cancelled.add(cancels);
    return;
  }
  const turn = openTurn(state);
  if (turn) turn.cancelRequested = true;
  state.isHalted = true;
}

/** The deed that a late result shows to have happened, after it was found not to have. */
export function revivedBy(
  state: SessionState,
  { callId, attempt, outcome }: LateResult,
): Deed | undefined {
  const deed = state.calls.get(callId)?.deeds.findLast((one) => one.attempt <= attempt);
  return deed && outcome.status === 'success' && !state.deeds.latest(deed).stands
    ? deed
    : undefined;
}

function foldLateResult(state: SessionState, entry: LateResult): void {
  const call = state.calls.get(entry.callId);
  if (!call) return;
  if (call.intent?.attempt === entry.attempt) call.evidence = entry.outcome;
  const deed = revivedBy(state, entry);
  if (!deed) return;
  state.deeds.settle(deed, true);
  state.settlements.push(lateSuccessText(callText(call)));
}

/** Applies an inbox entry, whether or not it has been moved into the journal yet. */
export function foldInboxEntry(state: SessionState, entry: InboxEntry, eventId: EventId): void {
  state.inboxSequence = entry.inboxSequence;
  state.inboxByKey.set(entry.idempotencyKey, entry);
  if (state.turn?.ended && entry.type !== 'late_result') state.turn.ended.hasNews = true;
  switch (entry.type) {
    case 'steering_received':
      state.steering.set(eventId, entry);
      state.isHalted = false;
      break;
    case 'cancel_requested':
      foldCancel(state, entry);
      break;
    case 'request_answered':
      if (isEffective(state, entry)) foldAnswer(state, entry, eventId);
      else state.ignoredAnswers.add(entry.idempotencyKey);
      break;
    case 'late_result':
      foldLateResult(state, entry);
  }
}
