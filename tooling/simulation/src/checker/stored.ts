import type { EventOf, Json, RuntimeEvent } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { checkCode } from './codes.ts';
import { checkIntent, editIn } from './intents.ts';
import type { Answered, CallFacts, Ledger, SessionFacts } from './ledger.ts';

const closesRequest = (entry: Answered): boolean =>
  entry.answer.kind !== 'approve' || editIn(entry) !== undefined;

function noteAnswer(ledger: Ledger, entry: Answered): void {
  const { requestId, by } = entry;
  const request = ledger.requests.get(requestId);
  if (!request) return ledger.fail('nothing_lost', `${requestId} was shown before it was stored.`);
  // Whoever approved, or edited, can still deny.
  const standsInTheWay = (earlier: Answered): boolean =>
    entry.answer.kind === 'deny'
      ? earlier.answer.kind === 'deny'
      : closesRequest(earlier) || earlier.by.id === by.id;
  ledger.expect(
    !request.answers.some(standsInTheWay),
    'approved',
    `${requestId} accepted an answer after it was closed, or two from ${by.id}.`,
  );
  // It came too late, and its sender must be told so: `People` checks each acknowledgement.
  const isOvertaken =
    request.opened.request.kind === 'approval' &&
    request.call.intents.length > request.intentsBefore;
  if (!request.isVoid && !isOvertaken) request.answers.push(entry);
}

/** Takes in an entry that an inbox has accepted. */
export function noteSent(ledger: Ledger, session: SessionFacts, entry: InboxEntry): void {
  ledger.expect(
    session.sent.every(({ idempotencyKey }) => idempotencyKey !== entry.idempotencyKey),
    'nothing_lost',
    `${entry.idempotencyKey} was accepted twice.`,
  );
  session.sent.push(entry);
  if (entry.type === 'steering_received') session.corrections.set(entry.text, {});
  if (entry.type === 'cancel_requested' && session.openTurn) session.openTurn.isCancelled = true;
  if (entry.type === 'request_answered') noteAnswer(ledger, entry);
}

function noteResult(ledger: Ledger, call: CallFacts, result: CallFacts['result']): void {
  ledger.expect(!call.result, 'one_result', `${call.id} has two results.`);
  ledger.expect(
    result !== 'rejected' || call.intents.length === 0,
    'one_result',
    `${call.id} has an intent, and ended as a rejection.`,
  );
  call.result = result;
}

function noteSettlement(ledger: Ledger, { requestId, answer }: Answered): void {
  const request = ledger.requests.get(requestId);
  if (answer.kind !== 'settle' || !request || request.isVoid || request.call.result) return;
  if (answer.outcome === 'happened') noteResult(ledger, request.call, 'success');
  else request.call.isCleared = true;
}

function noteCalls(ledger: Ledger, session: SessionFacts, event: EventOf<'model_response'>): void {
  for (const part of event.parts) {
    if (part.type !== 'tool_call') continue;
    ledger.calls.set(part.id, {
      id: part.id,
      session,
      tool: part.name,
      modelArgs: JSON.parse(part.arguments) as Json,
      madeAt: ledger.eventIds.size,
      intents: [],
      requests: [],
      begun: new Map(),
      isCleared: false,
      effects: 0,
    });
  }
}

/** A delegation may end with no report from its child only if that child never began. */
function forgetUnbornChild(ledger: Ledger, { id, intents }: CallFacts): void {
  const childId = intents.at(-1)?.child?.sessionId;
  if (childId === undefined) return;
  const { events, sent } = ledger.session(childId);
  const hasBegun = events.some(({ type }) => type === 'turn_started');
  ledger.expect(!hasBegun, 'truthful_result', `${id} ended with no report from ${childId}.`);
  if (sent.length === 0) ledger.sessions.delete(childId);
}

function noteCallEvent(ledger: Ledger, event: Extract<RuntimeEvent, { callId: string }>): void {
  const call = ledger.calls.get(event.callId);
  if (!call) return ledger.fail('decided_first', `${event.callId} is in no stored response.`);
  switch (event.type) {
    case 'request_opened': {
      const openedAt = ledger.eventIds.size;
      const intentsBefore = call.intents.length;
      const request = { opened: event, openedAt, intentsBefore, call, answers: [], isVoid: false };
      ledger.requests.set(event.requestId, request);
      call.requests.push(request);
      return;
    }
    case 'call_started':
      checkIntent(ledger, call, event);
      call.intents.push(event);
      call.isCleared = false;
      if (event.child) ledger.session(event.child.sessionId).parent = call.session;
      return;
    case 'call_reconciled':
      call.isCleared = !event.happened;
      return;
    case 'call_rejected':
      return noteResult(ledger, call, 'rejected');
    case 'call_finished':
      if (!event.child) forgetUnbornChild(ledger, call);
      return noteResult(ledger, call, event.outcome.status);
    default:
      return;
  }
}

function noteTurn(ledger: Ledger, session: SessionFacts, event: EventOf<'turn_started'>): void {
  const isRepeat = session.events.some(
    ({ type, invocationId }) => type === 'turn_started' && invocationId === event.invocationId,
  );
  ledger.expect(!isRepeat, 'never_twice', `${event.invocationId} began two turns.`);
  session.openTurn = { isCancelled: false };
}

function noteMessage(ledger: Ledger, session: SessionFacts, text: string): void {
  const isRepeat = session.events.some(
    (event) => event.type === 'user_message' && event.text === text,
  );
  ledger.expect(!isRepeat, 'nothing_lost', `"${text}" was delivered twice.`);
  const correction = session.corrections.get(text);
  if (correction) correction.deliveredAt = ledger.eventIds.size;
}

/** Takes in an event that the store has made durable. */
export function noteStored(ledger: Ledger, session: SessionFacts, event: RuntimeEvent): void {
  ledger.eventIds.add(event.id);
  switch (event.type) {
    case 'turn_started':
      noteTurn(ledger, session, event);
      break;
    case 'run_started':
      ledger.sessionOfExecution.set(event.executionId, session);
      break;
    case 'run_ended': {
      const { ending } = event;
      const goesOn =
        ending.status === 'waiting' || (ending.status === 'failed' && ending.resumable);
      if (!goesOn) session.openTurn = undefined;
      if (ending.status === 'failed')
        checkCode(ledger, ending.failure.class, ending.failure.message);
      break;
    }
    case 'user_message':
      noteMessage(ledger, session, event.text);
      break;
    case 'model_response':
      noteCalls(ledger, session, event);
      break;
    case 'context_compacted':
      session.isCompacted = true;
      break;
    case 'request_answered':
      noteSettlement(ledger, event);
      break;
    case 'request_voided': {
      const request = ledger.requests.get(event.requestId);
      if (request?.call.session === session) request.isVoid = true;
      break;
    }
    default:
      if ('callId' in event) noteCallEvent(ledger, event);
  }
  session.events.push(event);
}
