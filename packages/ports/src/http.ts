import type { CommitDisposition } from './failure.ts';

const TURNED_AWAY = new Set([400, 401, 403, 404, 405, 413, 415, 422, 429]);

/** What an error status proves. Only a few say that the request was turned away before any work. */
export function commitOfStatus(status: number): CommitDisposition {
  return TURNED_AWAY.has(status) ? 'not_committed' : 'unknown';
}

type Header = string | string[] | undefined;

/** Reads `Retry-After`, which holds seconds, or a date on the clock of the reply's `Date` header. */
export function waitAskedMs(header: Header, date?: Header): number | undefined {
  if (typeof header !== 'string' || header === '') return undefined;
  const seconds = Number(header);
  const sentAt = Date.parse(String(date)) || Date.now();
  const waitMs = Number.isNaN(seconds) ? Date.parse(header) - sentAt : seconds * 1000;
  return waitMs >= 0 ? waitMs : undefined;
}

/** Whether a host is this machine's own, and so may be spoken to without TLS. */
export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1|\[::1\])$/i.test(host);
}
