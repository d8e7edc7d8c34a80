import { within } from '@tollgate/ports/internal';
import { valueOf } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { CallReply, WaitingRequest } from '@tollgate/types';
import { isHandedOver } from '../call/direct.ts';
import type { CallScope } from '../call/scope.ts';
import { asOfNow, describeRequest } from '../inbox/waiting.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { acts } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { answerable } from '../state/request.ts';
import type { CheckedCall } from './call-request.ts';
import type { SharedSession } from './shared-claim.ts';

/** The session is held meanwhile, so a reader who has stalled is taken not to have had the reply. */
const DELIVERY_TIMEOUT_MS = 30_000;

/** A reply, and what the request needs to know besides. */
export interface Replied {
  readonly reply: CallReply;
  /** The requests that were opened on the way to it. */
  readonly asked: readonly WaitingRequest[];
  /** How many events its session had. */
  readonly length: number;
  /** Whether it has gone to `deliver`, or its maker is to run the tool. */
  readonly fate?: 'delivered' | 'handed_over';
}

function replyOf(call: Call, joined: boolean): CallReply {
  const { id: callId, opened, outcome, ended, edit, proposal } = call;
  const { sessionId } = opened;
  const request = answerable(call, false);
  const waiting = request ? [describeRequest(call, request, sessionId)] : [];
  const edited = edit && proposal && { editedArgs: proposal.facts.args };
  const reply = { sessionId, callId, waiting, joined, ...edited };
  if (call.phase !== 'done' || !outcome || outcome.status === 'unknown')
    return { ...reply, status: 'waiting' };
  const details = outcome.details !== undefined && { details: outcome.details };
  if (outcome.status === 'failure') {
    const { code, error: message } = outcome;
    const status = ended?.type === 'call_rejected' ? 'rejected' : 'failure';
    return { ...reply, status, code, message, ...details };
  }
  return {
    ...reply,
    status: 'success',
    output: valueOf(outcome),
    ...details,
    ...(outcome.redacted && { code: 'output_redacted' }),
    ...(outcome.partial && { code: 'output_partial' }),
    ...(outcome.followUp && { message: outcome.followUp }),
    ...(ended?.type === 'call_finished' && ended.images && { images: ended.images }),
  };
}

const WAITS_FOR = {
  approval: 'This call has not run. It waits for a person to approve the request',
  question: 'This call waits for a person to answer the request',
  unknown_outcome:
    'This call may or may not have happened, and has not been run again. It waits for a person to settle the request',
} satisfies Record<WaitingRequest['kind'], string>;

function waitingText({ kind, id, reason, question, isRunning }: WaitingRequest): string {
  const advice = 'Tell the user, and make the very same call again later. Do not try another way.';
  if (isRunning) return `This call is still running, under the request ${id}. ${advice}`;
  return [`${WAITS_FOR[kind]} ${id}.`, question ?? reason, advice].filter(Boolean).join(' ');
}

/** A reply with its requests as they stand now, and the words for them. */
export async function replyAsOfNow(store: SessionStore, reply: CallReply): Promise<CallReply> {
  if (reply.waiting.length === 0) return reply;
  const waiting = await asOfNow(store, reply.waiting);
  return { ...reply, waiting, message: waiting.map(waitingText).join(' ') };
}

export function newRequests({ writer, told }: SharedSession, ...ended: Call[]): WaitingRequest[] {
  const asking = [...new Set([...writer.state.direct, ...ended])].filter(
    ({ request }) => !told.has(request),
  );
  for (const { request } of asking) told.add(request);
  return asking.flatMap((call) => replyOf(call, false).waiting);
}

/** Gives a call's reply, and records that if it is the final one. */
export async function giveReply(
  session: SharedSession,
  scope: CallScope,
  call: Call,
  isJoined: boolean,
  { abortSignal, deliver }: CheckedCall,
): Promise<Replied> {
  const { writer, signal } = scope;
  const reply = replyOf(call, isJoined);
  const replied = (fate?: Replied['fate']): Replied => ({
    reply,
    asked: newRequests(session, call),
    length: writer.state.length,
    fate,
  });
  if (isHandedOver(scope, call)) return replied('handed_over');
  if (scope.onlyAsks) return replied();
  if (reply.status === 'waiting') {
    if (!signal.aborted || reply.waiting.length > 0) return replied();
    const message = 'The request was aborted, and the call that it joined is still open.';
    throw new TollgateError('aborted', `${message} Make the same call again.`);
  }
  const markGiven = (): unknown =>
    call.repliedAt ?? writer.record({ type: 'call_replied', callId: call.id });
  // Whoever gave up on an action may never look at its result, so that is kept for them.
  if (acts(call) && abortSignal?.aborted) return replied();
  if (!acts(call) || !deliver) {
    markGiven();
    return replied();
  }
  await writer.flush();
  const written = Promise.resolve(deliver(reply)).then(() => true);
  if (await within(written, { signal, timeoutMs: DELIVERY_TIMEOUT_MS })) markGiven();
  return replied('delivered');
}
