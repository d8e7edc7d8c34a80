import { setTimeout as sleep } from 'node:timers/promises';

interface Tried {
  readonly retries: number;
  /** The pauses so far. They are added up, not timed, so a frozen process does not give up on waking. */
  readonly pausedMs: number;
}

/**
 * Makes attempts until one succeeds. After a failure, `pauseAfter` gives the milliseconds until the
 * next, or throws to give up. An abort only cuts a pause short: the next attempt must report it, in
 * its own terms.
 */
export async function retrying<Value>(
  attempt: () => Value | Promise<Value>,
  pauseAfter: (error: unknown, tried: Tried) => number,
  pauses?: { readonly signal?: AbortSignal; readonly ref?: boolean },
): Promise<Value> {
  for (let retries = 0, pausedMs = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      const pauseMs = pauseAfter(error, { retries, pausedMs });
      pausedMs += pauseMs;
      await sleep(pauseMs, undefined, pauses).catch(() => undefined);
    }
  }
}

/** A pause that doubles. Jitter keeps runs that failed together from coming back together. */
export function backoffMs(retries: number, firstMs: number, maxMs: number): number {
  return Math.min(firstMs * 2 ** retries, maxMs) * (1 - Math.random() / 2);
}
