import type { EventId, EventOf, Inheritance, Outcome } from '@tollgate/types';
import { append } from './history.ts';
import { addSpending } from './spending.ts';
import { present } from './state.ts';
import type { Call, SessionState } from './state.ts';
import { outcomeText, rejectionText, withEdit } from './wording.ts';

type CallEvent = EventOf<
  'request_opened' | 'call_rejected' | 'call_started' | 'call_reconciled' | 'call_finished'
>;

export function inherit(state: SessionState, { tainted, doubts }: Inheritance): void {
  state.tainted ||= tainted;
  for (const doubt of doubts) state.doubts.set(doubt.requestId, doubt);
}

/** Results enter the history together and in the model's order, whatever order they came in. */
function giveResult(
  state: SessionState,
  call: Call,
  eventId: EventId,
  text: string,
  isError: boolean,
): void {
  if (call.phase === 'done')
    throw new Error(`Broken invariant: the call ${call.part.id} has two results.`);
  call.phase = 'done';
  call.result = { eventId, text: withEdit(call, text), isError };
  if (--state.unfinishedCalls > 0) return;
  for (const { part, result } of state.step) {
    const { eventId: source, ...content } = present(result, 'result');
    append(state.history, { role: 'tool', callId: part.id, tool: part.name, ...content }, source);
  }
  state.step = [];
}

export function finishCall(
  state: SessionState,
  call: Call,
  eventId: EventId,
  outcome: Outcome,
): void {
  state.tainted ||= call.intent?.untrusted === true;
  giveResult(state, call, eventId, outcomeText(outcome), outcome.status !== 'success');
}

/** The attempt is known not to have happened. Its approval is spent, so the gate starts afresh. */
export function resetCall(call: Call): void {
  call.phase = 'pending';
  call.approval = undefined;
  call.evidence = undefined;
}

function openRequest(state: SessionState, call: Call, event: EventOf<'request_opened'>): void {
  const { requestId, request } = event;
  state.requests.set(requestId, call);
  call.request = event;
  switch (request.kind) {
    case 'approval':
      call.proposal = request.proposal;
      call.approval = {
        requestId,
        proposal: request.proposal,
        approvals: request.editedBy ? [request.editedBy] : [],
      };
      if (call.edit) call.edit.consent = undefined;
      break;
    case 'question':
      call.phase = 'pending';
      break;
    case 'unknown_outcome': {
      const { tool, footprint } = present(call.intent, 'intent').proposal.facts;
      state.doubts.set(requestId, { requestId, tool, writes: footprint.writes });
    }
  }
}

export function foldCallEvent(state: SessionState, event: CallEvent): void {
  const call = present(state.calls.get(event.callId), `call ${event.callId}`);
  const { turn } = call;
  switch (event.type) {
    case 'request_opened':
      return openRequest(state, call, event);
    case 'call_rejected':
      turn.overranToolCalls ||= event.overBudget === true;
      return giveResult(state, call, event.id, rejectionText(event), true);
    case 'call_started':
      if (!call.intent) turn.spent = addSpending(turn.spent, { toolCalls: 1 });
      call.phase = 'started';
      call.intent = event;
      call.proposal = event.proposal;
      if (call.edit) call.edit.consent = undefined;
      call.holder = turn.run?.holder;
      call.request = undefined;
      return;
    case 'call_reconciled':
      if (!event.happened) resetCall(call);
      return;
    case 'call_finished':
      if (event.child) {
        turn.spent = addSpending(turn.spent, event.child.spent);
        inherit(state, event.child.inherits);
      }
      return finishCall(state, call, event.id, event.outcome);
  }
}
