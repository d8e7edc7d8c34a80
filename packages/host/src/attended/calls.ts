import type { CallReply, CallRequest, WaitingRequest } from '@tollgate/runtime';
import { accountsOf } from '@tollgate/runtime/internal';
import type { CallAccount } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { ownerOfSession } from '../session-owner.ts';
import { askAll } from './attendance.ts';
import type { Attendance } from './attendance.ts';
import { openCallsIn } from './resumption.ts';

/** Does a stretch of work, during which the person may call `stop`. The work still says how it ended. */
export type Stoppable = <Value>(work: () => Promise<Value>, stop: () => void) => Promise<Value>;

/**
 * Asks about direct calls' requests, and says whether there is anything new to go on with. A cancel
 * only denies the call that is being asked about: it would end all else in its session too.
 */
async function askAboutCalls(
  attendance: Attendance,
  list: () => Promise<readonly WaitingRequest[]>,
): Promise<boolean> {
  const reply = await askAll(attendance, list);
  if (reply.kind !== 'cancel') return reply.kind === 'answered';
  if (reply.request.kind !== 'approval') return false;
  const denial = { by: attendance.authority.caller, reason: reply.reason };
  await attendance.host.runtime.deny(reply.request.id, denial).catch((error: unknown) => {
    if (codeOf(error) !== 'request_conflict') throw error;
  });
  return true;
}

/** Makes a call, and again after each answer, until it ends or needs someone who is not here. */
export async function attendCall(
  attendance: Attendance,
  asked: Pick<CallRequest, 'tool' | 'args' | 'idempotencyKey'>,
  stoppable: Stoppable,
): Promise<CallReply> {
  const { host, authority, attributes } = attendance;
  const { runtime, sessionId } = host;
  const controller = new AbortController();
  const request = { ...asked, sessionId, authority, attributes, abortSignal: controller.signal };
  const isNew = host.earlier.length === 0;
  // A new session's options are stored first, so that a resume after a crash acts in the same place.
  if (isNew) host.remember();
  try {
    for (;;) {
      const reply = await stoppable(
        () => runtime.call(request),
        () => controller.abort(),
      );
      if (reply.status !== 'waiting' || controller.signal.aborted) return reply;
      const ownRequests = async (): Promise<WaitingRequest[]> =>
        (await runtime.waiting(reply.sessionId)).filter(({ callId }) => callId === reply.callId);
      if (!(await askAboutCalls(attendance, ownRequests))) return reply;
    }
  } finally {
    // The request may have been refused, or its key may have led to another session.
    if (isNew && !(await ownerOfSession(runtime, sessionId).catch(() => true))) host.forget();
  }
}

/** The direct calls that were open, as they now stand, and all that their session waits for. */
interface Resumed {
  readonly status: 'completed' | 'failed' | 'waiting';
  readonly calls: readonly CallAccount[];
  readonly waiting: readonly WaitingRequest[];
}

/** Takes a session's direct calls as far as they go. Their outputs wait for whoever makes them again. */
export async function resumeCalls(attendance: Attendance, stoppable: Stoppable): Promise<Resumed> {
  const { host, authority, onProblem } = attendance;
  const { runtime, sessionId } = host;
  const controller = new AbortController();
  function stop(): void {
    controller.abort();
    runtime
      .cancel(sessionId, { by: authority.caller })
      .catch((error: unknown) => onProblem(messageOf(error)));
  }
  const requests = (): Promise<WaitingRequest[]> => runtime.waiting(sessionId);
  do {
    if (!(await stoppable(() => runtime.advance(sessionId, { authority }), stop))) {
      const message = `Another process is at work in ${sessionId}; resume it once that has ended.`;
      throw new TollgateError('session_busy', message);
    }
  } while (
    !controller.signal.aborted &&
    (await requests()).length > 0 &&
    (await askAboutCalls(attendance, requests))
  );

  const resumed = new Set(openCallsIn(host.earlier).map(({ id }) => id));
  const calls = accountsOf(await runtime.events(sessionId)).filter(({ id }) => resumed.has(id));
  const waiting = await requests();
  const ended = calls.every(({ status }) => status === 'success') ? 'completed' : 'failed';
  return { status: waiting.length > 0 ? 'waiting' : ended, calls, waiting };
}
