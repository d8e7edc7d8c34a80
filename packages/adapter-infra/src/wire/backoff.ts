const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5_000;

/** Jitter keeps runs that failed together from coming back together. */
export function waitBeforeRetryMs(retries: number, askedMs: number | undefined): number {
  if (askedMs !== undefined) return askedMs + Math.random() * FIRST_BACKOFF_MS;
  return Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * (1 - Math.random() / 2);
}
