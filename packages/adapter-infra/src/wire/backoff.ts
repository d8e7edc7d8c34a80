import { backoffMs } from '@tollgate/ports/internal';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 5_000;

/** The pace of the gateway's retries and its clients': never sooner than `Retry-After` asked. */
export function waitBeforeRetryMs(retries: number, askedMs: number | undefined): number {
  if (askedMs !== undefined) return askedMs + Math.random() * FIRST_BACKOFF_MS;
  return backoffMs(retries, FIRST_BACKOFF_MS, MAX_BACKOFF_MS);
}
