import type { Identity } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import { LRUCache } from 'lru-cache';
import type { Exchange } from '../http/exchange.ts';

const WINDOW_MS = 60_000;
const MAX_WINDOWS = 5000;

/** Counts one more under a key, and throws if that is past the limit of its minute. */
export type RateLimit = (key: string, exchange: Exchange) => void;

/** What a caller is counted under. No tenant has such a name. */
export const callerKeyOf = ({ tenant, id }: Identity): string => `${tenant}:${id}`;

export function rateLimit(max: number, counted: 'requests' | 'messages'): RateLimit {
  const windows = new LRUCache<string, { startedAt: number; count: number }>({ max: MAX_WINDOWS });
  return (key, { headers }) => {
    const now = Date.now();
    let window = windows.get(key);
    // One that began before the clock was set back would lock a caller out for as long.
    if (!window || now < window.startedAt || now >= window.startedAt + WINDOW_MS)
      windows.set(key, (window = { startedAt: now, count: 0 }));
    if (++window.count <= max) return;
    const seconds = Math.ceil((window.startedAt + WINDOW_MS - now) / 1000);
    headers['retry-after'] = String(seconds);
    const message = `The limit is ${max} ${counted} a minute. Try again in ${seconds} s.`;
    throw new TollgateError('rate_limited', message);
  };
}
