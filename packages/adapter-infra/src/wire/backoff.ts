const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5_000;

/** Reads `Retry-After`, which holds seconds or a date. */
export function waitAskedMs(header: string | string[] | undefined): number | undefined {
  if (typeof header !== 'string') return undefined;
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

/** Jitter keeps runs that failed together from coming back together. */
export function waitBeforeRetryMs(retries: number, askedMs: number | undefined): number {
  if (askedMs !== undefined) return askedMs + Math.random() * FIRST_BACKOFF_MS;
  return Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * (1 - Math.random() / 2);
}
