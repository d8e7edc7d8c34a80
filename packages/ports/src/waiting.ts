/** The longest that a timer can wait. A longer one fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Calls the listener when any of the signals aborts, or has. Returns the way to stop. */
export function onAbort(
  signals: readonly (AbortSignal | undefined)[],
  listener: () => void,
): () => void {
  for (const signal of signals) signal?.addEventListener('abort', listener);
  if (signals.some((signal) => signal?.aborted)) listener();
  return () => {
    for (const signal of signals) signal?.removeEventListener('abort', listener);
  };
}

type Cause = 'timeout' | 'abort';

interface Patience {
  /** Cut to `MAX_TIMER_MS`. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/**
 * Waits for work until the time is up or the signal aborts, and then gives what `otherwise` returns
 * or throws. The work is not stopped, and its late failure is ignored. No timer or listener stays.
 * Every call takes this path, so it makes no `AbortController`, and no error of its own.
 */
export async function within<Value, Other = undefined>(
  work: Value | PromiseLike<Value>,
  { timeoutMs, signal }: Patience,
  otherwise: (cause: Cause) => Other = () => undefined as Other,
): Promise<Value | Other> {
  let giveUp!: (cause: Cause) => void;
  const givenUp = new Promise<Cause>((resolve) => (giveUp = resolve));
  const timer =
    timeoutMs === undefined
      ? undefined
      : setTimeout(giveUp, Math.min(timeoutMs, MAX_TIMER_MS), 'timeout');
  const stopListening = onAbort([signal], () => giveUp('abort'));
  try {
    return await Promise.race([work, givenUp.then(otherwise)]);
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}
