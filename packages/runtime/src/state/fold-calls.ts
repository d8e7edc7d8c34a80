import type { EventId, EventOf, Inheritance, Outcome, ToolImageReference } from '@tollgate/types';
import { append, entryWithMedia } from './history.ts';
import { addSpending } from './spending.ts';
import { present } from './state.ts';
import type { Call, CallResult, SessionState } from './state.ts';
import { outcomeText, rejectionText, withEdit } from './wording.ts';

type CallEvent = EventOf<
  | 'request_opened'
  | 'call_rejected'
  | 'call_retried'
  | 'call_started'
  | 'call_observed'
  | 'call_reconciled'
  | 'call_finished'
>;

export function inherit(state: SessionState, { tainted, doubts }: Inheritance): void {
  state.tainted ||= tainted;
  // A child hands back those that it was given, which may have been settled here meanwhile.
  for (const doubt of doubts)
    if (!state.requests.has(doubt.requestId)) state.doubts.set(doubt.requestId, doubt);
}

/** Results enter the history together and in the model's order, whatever order they came in. */
function giveResult(state: SessionState, call: Call, given: CallResult): void {
  if (call.phase === 'done')
    throw new Error(`Broken invariant: the call ${call.part.id} has two results.`);
  call.phase = 'done';
  call.result = { ...given, text: withEdit(call.edit?.arguments, given.text) };
  if (--state.unfinishedCalls > 0) return;
  for (const { part, turn, result } of state.step) {
    const { eventId, text, isError, images } = present(result, 'result');
    const message = { role: 'tool', callId: part.id, tool: part.name, text, isError } as const;
    append(state.history, entryWithMedia(message, eventId, turn.turnId, images));
  }
  state.step = [];
}

export function finishCall(
  state: SessionState,
  call: Call,
  eventId: EventId,
  outcome: Outcome,
  images: readonly ToolImageReference[] = [],
): void {
  const { callId, attempt, untrusted } = present(call.intent, 'intent');
  state.tainted ||= untrusted;
  call.turn.images.push(...images.map((reference) => ({ callId, attempt, reference })));
  call.turn.mayHaveBlobs ||= images.length > 0;
  giveResult(state, call, {
    eventId,
    text: outcomeText(outcome),
    isError: outcome.status !== 'success',
    images,
  });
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
      return giveResult(state, call, {
        eventId: event.id,
        text: rejectionText(event),
        isError: true,
      });
    case 'call_started':
      if (!call.intent) turn.spent = addSpending(turn.spent, { toolCalls: 1 });
      call.phase = 'started';
      call.intent = event;
      call.proposal = event.proposal;
      if (call.edit) call.edit.consent = undefined;
      call.holder = turn.run?.holder;
      call.request = undefined;
      return;
    case 'call_observed':
      call.observations.push(event.observation);
      return;
    case 'call_reconciled':
      if (!event.happened) resetCall(call);
      return;
    case 'call_finished':
      if (event.child) {
        turn.spent = addSpending(turn.spent, event.child.spent);
        inherit(state, event.child.inherits);
      }
      return finishCall(state, call, event.id, event.outcome, event.images);
  }
}
