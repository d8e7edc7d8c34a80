import { unmetQuorums } from '@tollgate/toolset/internal';
import type { EventId } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { callText } from './actions.ts';
import { finishCall, resetCall } from './fold-calls.ts';
import { refusalOf, requestHashOf } from './request.ts';
import { openTurn, present } from './state.ts';
import type { Call, SessionState } from './state.ts';
import { confirmationText, settlementText } from './wording.ts';

type Answered = Extract<InboxEntry, { type: 'request_answered' }>;

/** Whether an answer takes effect. One can be stored in good faith just as its request closes. */
export function isEffective(state: SessionState, entry: Answered): boolean {
  if (refusalOf(state, entry)) return false;
  return (
    entry.requestHash ===
    requestHashOf(present(state.requests.get(entry.requestId)?.request, 'request'))
  );
}

function approve(call: Call, { by, sentAt }: Answered, editedArguments: string | undefined): void {
  const approval = present(call.approval, 'approval');
  const consent = { by, at: sentAt };
  if (editedArguments !== undefined) {
    const shown = approval.proposal;
    call.edit = { arguments: editedArguments, by, consent: { ...consent, shown } };
    call.proposal = undefined;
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
  if (answer.kind === 'approve') {
    return approve(
      call,
      entry,
      answer.args === undefined ? undefined : JSON.stringify(answer.args),
    );
  }
  call.request = undefined;
  switch (answer.kind) {
    case 'deny':
      present(call.approval, 'approval').denial = { by, reason: answer.reason };
      break;
    case 'reply':
      call.answers.push(answer.value);
      break;
    case 'settle': {
      state.doubts.delete(requestId);
      const happened = answer.outcome === 'happened';
      if (call.phase === 'done') {
        call.settlement = settlementText(callText(call), happened, answer.result);
        state.settlements.push(call.settlement);
      } else if (happened) {
        const output = confirmationText(answer.result);
        finishCall(state, call, eventId, { status: 'success', output });
      } else {
        resetCall(call);
      }
    }
  }
}

/** Applies an inbox entry, whether or not it has been moved into the journal yet. */
export function foldInboxEntry(state: SessionState, entry: InboxEntry, eventId: EventId): void {
  state.inboxSequence = entry.inboxSequence;
  state.inboxByKey.set(entry.idempotencyKey, entry);
  if (state.turn?.ended && entry.type !== 'late_result') state.turn.ended.hasNews = true;
  switch (entry.type) {
    case 'steering_received':
      state.steering.set(eventId, entry.text);
      break;
    case 'cancel_requested': {
      const turn = openTurn(state);
      if (turn) turn.cancelRequested = true;
      break;
    }
    case 'request_answered':
      if (isEffective(state, entry)) foldAnswer(state, entry, eventId);
      else state.ignoredAnswers.add(entry.idempotencyKey);
      break;
    case 'late_result': {
      const call = state.calls.get(entry.callId);
      if (call?.intent?.attempt === entry.attempt) call.evidence = entry.outcome;
    }
  }
}
