import { digestOf } from '@tollgate/toolset/internal';
import type { EventId, EventOf, Inheritance, Outcome, ToolImageReference } from '@tollgate/types';
import { REDACTED } from '@tollgate/types/internal';
import { acts, keyOf, observationsOf } from './actions.ts';
import { append, entryWithMedia } from './history.ts';
import { requestIdFor } from './request.ts';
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

export function inherit(
  state: SessionState,
  { tainted, doubts, deeds = [], redacted }: Inheritance,
): void {
  state.hasShownMark ||= redacted === true;
  state.tainted ||= tainted;
  for (const deed of deeds) state.deeds.put(deed);
  // A child hands back those that it was given, which may have been settled here meanwhile.
  for (const doubt of doubts)
    if (!state.requests.has(doubt.requestId)) state.doubts.set(doubt.requestId, doubt);
}

/** Results enter the history together and in the model's order, whatever order they came in. */
function giveResult(state: SessionState, call: Call, given: CallResult): void {
  if (call.phase === 'done')
    throw new Error(`Broken invariant: the call ${call.part.id} has two results.`);
  call.phase = 'done';
  call.deniable = [];
  call.result = { ...given, text: withEdit(call.edit?.arguments, given.text) };
  if (--state.unfinishedCalls > 0) return;
  for (const { part, turn, result } of state.step) {
    const { eventId, text, isError, images, seen } = present(result, 'result');
    const message = { role: 'tool', callId: part.id, tool: part.name, text, isError } as const;
    const entry = entryWithMedia(message, eventId, turn.turnId, images);
    append(state.history, seen ? { ...entry, seen } : entry);
  }
  state.step = [];
}

/** Keeps a result that the model is shown only the ends of, for it to recall. */
export function keepWhole(state: SessionState, { part }: Call, result: string): void {
  state.wholeResults.set(part.id, result);
  state.mayRecall = true;
}

export function finishCall(
  state: SessionState,
  call: Call,
  eventId: EventId,
  outcome: Outcome,
  images: readonly ToolImageReference[] = [],
): void {
  // A retry that is found to have happened already has no intent of its own.
  const { untrusted = false } = present(call.intent ?? call.retry, 'intent');
  const [callId, attempt] = [call.part.id, call.intent?.attempt ?? 0];
  state.tainted ||= untrusted;
  state.hasShownMark ||=
    outcome.status === 'unknown' ? outcome.reason.includes(REDACTED) : outcome.redacted === true;
  call.turn.images.push(...images.map((reference) => ({ callId, attempt, reference })));
  call.turn.mayHaveBlobs ||= images.length > 0;
  if (outcome.status !== 'unknown' && outcome.shown !== undefined)
    keepWhole(state, call, outcome.status === 'success' ? outcome.output : outcome.error);
  // What an approver put into a call's arguments is not the model's own writing.
  const isOwn = !call.edit || !acts(call);
  giveResult(state, call, {
    eventId,
    text: outcomeText(outcome, callId),
    isError: outcome.status !== 'success',
    images,
    seen: outcome.status === 'success' && isOwn ? outcome.seen : undefined,
  });
}

/** Records what has been found out about a call's last attempt to act, if it made one. */
export function settleDeed(state: SessionState, { deeds }: Call, happened: boolean): void {
  const deed = deeds.at(-1);
  if (deed) state.deeds.settle(deed, happened);
}

/** The attempt is known not to have happened. Its approval is spent, so the gate starts afresh. */
export function resetCall(state: SessionState, call: Call): void {
  settleDeed(state, call, false);
  call.lapsed = undefined;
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
      call.deniable = [...call.deniable, event];
      call.denial = undefined;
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

function startCall(state: SessionState, call: Call, event: EventOf<'call_started'>): void {
  const { turn } = call;
  const { callId, attempt, proposal } = event;
  const isRerun = call.phase === 'started';
  if (!call.intent) turn.spent = addSpending(turn.spent, { toolCalls: 1 });
  call.phase = 'started';
  call.intent = event;
  call.proposal = proposal;
  if (call.edit) call.edit.consent = undefined;
  call.holder = turn.run?.holder;
  call.request = undefined;
  call.deniable = [];
  if (isRerun || !acts(call)) return;
  const { argsHash, facts } = proposal;
  // Format 1 has no hash of the arguments as given, which is all that a generated default leaves alike.
  const givenHash =
    event.v === 1 ? digestOf(JSON.parse((call.edit ?? call.part).arguments)) : proposal.givenHash;
  const hashes = [...new Set([argsHash, givenHash ?? argsHash])];
  const deed = { callId, attempt, tool: facts.tool, hashes, stands: true };
  call.deeds.push(deed);
  state.deeds.put(deed);
}

/** An action that reports no success may have happened all the same, unless that is disproved. */
function doubtDeed(state: SessionState, call: Call, event: EventOf<'call_finished'>): void {
  const { outcome, callId, sessionId, violation } = event;
  const deed = call.deeds.at(-1);
  // A pending call's attempt has been found not to have happened, and it made no other.
  if (!deed || call.phase !== 'started' || outcome.status === 'success') return;
  if (outcome.status === 'failure' && outcome.proven) return state.deeds.settle(deed, false);
  const { facts, concealed } = present(call.intent, 'intent').proposal;
  const { args, effect } = facts;
  if (effect !== 'external' || violation !== undefined) return;

  const idempotencyKey = keyOf(sessionId, call);
  const retry = {
    retryOf: callId,
    idempotencyKey,
    args,
    concealed,
    observations: observationsOf(call),
  };
  state.deeds.put({ ...deed, unsure: { retry, ended: outcome.status === 'failure' } });
  if (outcome.status !== 'failure') return;
  const requestId = requestIdFor(sessionId, `failure of ${callId}`);
  const request = { kind: 'unknown_outcome', reason: outcome.error } as const;
  call.unproven = { ...event, type: 'request_opened', requestId, request };
  state.requests.set(requestId, call);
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
      return startCall(state, call, event);
    case 'call_retried':
      call.retry = event;
      call.proposal = undefined;
      for (const deed of event.revised) state.deeds.put(deed);
      return;
    case 'call_observed':
      call.observations.push(event.observation);
      return;
    case 'call_reconciled':
      if (!event.happened) resetCall(state, call);
      return;
    case 'call_finished':
      if (event.child) {
        turn.spent = addSpending(turn.spent, event.child.spent);
        inherit(state, event.child.inherits);
      }
      doubtDeed(state, call, event);
      return finishCall(state, call, event.id, event.outcome, event.images);
  }
}
