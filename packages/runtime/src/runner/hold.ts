import type { WaitingRequest } from '@tollgate/types';
import { follow } from '../journal/follow.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { Replied } from './call-reply.ts';

const timesOf = ({ expiresAt, checkAt, escalations = [] }: WaitingRequest): number[] =>
  [expiresAt, checkAt, ...escalations.map(({ at, isDue }) => (isDue ? undefined : at))].filter(
    (at) => at !== undefined,
  );

/**
 * Waits for what could let a waiting call go on, from any process or the clock. False if the time is up, or a
 * signal aborts, first. It holds no claim, so nothing is lost if the process ends.
 */
export async function hold(
  store: SessionStore,
  { reply: { sessionId, callId, waiting }, length }: Replied,
  timeoutMs: number,
  signals: readonly (AbortSignal | undefined)[],
): Promise<boolean> {
  if (waiting.length === 0 || timeoutMs <= 0 || signals.some((one) => one?.aborted)) return false;
  const dueInMs = Math.min(...waiting.flatMap(timesOf).map((at) => at - store.now()));
  const timeUp = new AbortController();
  // Not `AbortSignal.timeout`, which would let a process end while its call is held.
  const timer = setTimeout(() => timeUp.abort(), Math.min(timeoutMs, Math.max(dueInMs, 1)));
  const ends = [timeUp.signal, ...signals.filter((signal) => signal !== undefined)];
  try {
    for await (const { event, sequence } of follow(store, sessionId, length, ends)) {
      if (sequence === undefined) continue;
      const isAbout =
        'requestId' in event
          ? waiting.some(({ id }) => id === event.requestId)
          : 'callId' in event && event.callId === callId;
      if (isAbout || event.type === 'cancel_requested') return true;
    }
    return timeUp.signal.aborted && dueInMs < timeoutMs;
  } finally {
    clearTimeout(timer);
  }
}
