import { actingAs, isCustomer, requireRole } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import ipaddr from 'ipaddr.js';
import type { Exchange } from '../http/exchange.ts';
import type { Settings } from '../options.ts';
import type { Access } from './access.ts';
import type { Authenticate } from './authenticate.ts';
import { callerKeyOf, rateLimit } from './rate-limit.ts';

/** Gives the caller of a request that may use a route, or throws. */
export type Guard = (exchange: Exchange, access: Exclude<Access, 'public'>) => Promise<Caller>;

/** One IPv6 client has a whole /64 to choose from. Clients of no known address count as one. */
function networkOf(address = ''): string {
  if (!ipaddr.isValid(address)) return address;
  return ipaddr.process(address).toByteArray().slice(0, 8).join();
}

/** Authentication, then the rate limit, then roles. */
export function guard(authenticate: Authenticate, limits: Settings['limits']): Guard {
  const countAddress = rateLimit(limits.maxRequestsPerMinute, 'requests');
  const countCaller = rateLimit(limits.maxRequestsPerMinute, 'requests');
  const countCustomer = rateLimit(limits.customer.maxRequestsPerMinute, 'requests');
  return async (exchange, access) => {
    const caller = await authenticate(exchange).catch((error: unknown) => {
      countAddress(networkOf(exchange.address), exchange);
      throw error;
    });
    exchange.isCustomers = isCustomer(caller);
    if (exchange.isCustomers) countCustomer(callerKeyOf(caller), exchange);
    countCaller(callerKeyOf(caller), exchange);
    if (exchange.isCustomers && (access === 'authenticated' || !access.includes('chat')))
      throw new TollgateError('role_required', 'The role chat reaches only its own chats.');
    if (access === 'authenticated') return caller;
    requireRole(caller, access);
    return actingAs(caller, access);
  };
}
