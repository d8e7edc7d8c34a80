import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { tenantPrefix } from '@tollgate/types/internal';
import { LRUCache } from 'lru-cache';
import type { Caller } from './caller.ts';
import { sessionIdOf } from './reach.ts';
import { tenancyOf } from './tenancy.ts';

const MAX_KEPT_OWNERS = 100_000;
const MAX_PAGE_SESSIONS = 2000;

export interface Paging {
  readonly after?: string;
  readonly limit: number;
}

type Listing = Paging & { readonly status?: 'waiting' | 'due' };

/** Some items, and the `after` of the next page if there is one. */
export interface Page<Item> {
  readonly items: Item[];
  readonly next?: string;
}

interface Owner {
  readonly tenant: string | undefined;
  readonly caller: string | undefined;
  readonly updatedAt: number;
}

const ownersByRuntime = new WeakMap<Runtime, LRUCache<string, Owner>>();

/** A listed session's owner. It is kept until the session changes: a deleted one's name is free. */
async function ownerOf(runtime: Runtime, { sessionId, updatedAt }: SessionSummary): Promise<Owner> {
  const owners =
    ownersByRuntime.get(runtime) ??
    new LRUCache<string, Owner>({ maxSize: MAX_KEPT_OWNERS, sizeCalculation: () => 1 });
  ownersByRuntime.set(runtime, owners);
  const known = owners.get(sessionId);
  if (known?.updatedAt === updatedAt) return known;
  const { tenant, recorded } = await tenancyOf(runtime, sessionId);
  const owner = { tenant, caller: recorded?.caller, updatedAt };
  owners.set(sessionId, owner);
  return owner;
}

/** The named sessions that a caller reaches, after an id. A whole tenant's takes no journal's reading. */
export async function sessionsOf(
  runtime: Runtime,
  { id, tenant, reach }: Caller,
  { status, limit, ...page }: Listing,
): Promise<SessionSummary[]> {
  const prefix = tenantPrefix(tenant);
  const found: SessionSummary[] = [];
  const pageSize = Math.min(limit, MAX_PAGE_SESSIONS);
  let after: string | undefined = page.after && page.after > prefix ? page.after : prefix;
  while (after !== undefined && found.length < limit) {
    const listed = await runtime.sessions({ status, after, limit: pageSize });
    const under: SessionSummary[] = listed.filter(({ sessionId }) => sessionId.startsWith(prefix));
    for (const session of under) {
      const owner = reach === 'own' && (await ownerOf(runtime, session));
      if (!owner || (owner.tenant === tenant && owner.caller === id)) found.push(session);
    }
    after = under[pageSize - 1]?.sessionId;
  }
  return found.slice(0, limit);
}

/** `found` has more than `limit` if there is a next page. So `next` names nothing out of reach. */
export function pageOf<Item>(
  found: Item[],
  limit: number,
  idOf: (item: Item) => string,
): Page<Item> {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? items.map(idOf).at(-1) : undefined };
}

/** A page of a caller's sessions, after one that is given by its id or its name. */
export async function ownSessions(
  runtime: Runtime,
  caller: Caller,
  { status, after: given, limit }: Listing,
): Promise<Page<SessionSummary>> {
  const after = given === undefined ? undefined : sessionIdOf(caller, given);
  const found = await sessionsOf(runtime, caller, { status, after, limit: limit + 1 });
  return pageOf(found, limit, ({ sessionId }) => sessionId);
}
