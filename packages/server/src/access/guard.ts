import { actingAs, isCustomer, requireRole } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import type { Exchange } from '../http/exchange.ts';
import type { Access } from './access.ts';
import type { Authenticate } from './authenticate.ts';

const WINDOW_MS = 60_000;
const MAX_WINDOWS = 5000;

/** Gives the caller of a request that may use a route, or throws. */
export type Guard = (exchange: Exchange, access: Exclude<Access, 'public'>) => Promise<Caller>;

/** Counts requests by key, and throws for each that is past the limit of its minute. */
function rateLimit(max: number): (key: string, exchange: Exchange) => void {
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
    const message = `The limit is ${max} requests a minute. Try again in ${seconds} s.`;
    throw new TollgateError('rate_limited', message);
  };
}

/** One IPv6 client has a whole /64 to choose from. Clients of no known address count as one. */
function networkOf(address = ''): string {
  if (!ipaddr.isValid(address)) return address;
  return ipaddr.process(address).toByteArray().slice(0, 8).join();
}

/** Authentication, then the rate limit, then roles. */
export function guard(authenticate: Authenticate, maxRequestsPerMinute: number): Guard {
  const countAddress = rateLimit(maxRequestsPerMinute);
  const countCaller = rateLimit(maxRequestsPerMinute);
  return async (exchange, access) => {
    const caller = await authenticate(exchange).catch((error: unknown) => {
      countAddress(networkOf(exchange.address), exchange);
      throw error;
    });
    countCaller(`${caller.tenant}:${caller.id}`, exchange);
    exchange.isCustomers = isCustomer(caller);
    if (exchange.isCustomers && (access === 'authenticated' || !access.includes('chat')))
      throw new TollgateError('role_required', 'The role chat reaches only its own chats.');
    if (access === 'authenticated') return caller;
    requireRole(caller, access);
    return actingAs(caller, access);
  };
}
