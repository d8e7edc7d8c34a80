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
