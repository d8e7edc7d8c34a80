import type { Runtime } from '@tollgate/runtime';
import { sessionOfRequest } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { WaitingRequest } from '@tollgate/types';
import { isRefusedJournal, tenantOf } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';
import { pageOf, sessionsOf } from './listing.ts';
import type { Page, Paging } from './listing.ts';
import { isAutomation, reachedSession, sessionIdOf } from './reach.ts';
import type { Tenancy } from './tenancy.ts';

type Listed = WaitingRequest & { readonly automationRunId?: string };

/** Finds a request's session among a caller's. */
export async function sessionAsking(
  runtime: Runtime,
  caller: Caller,
  id: string,
): Promise<Tenancy> {
  const session = await reachedSession(runtime, caller, sessionOfRequest(id) ?? '');
  if (session) return session;
  throw new TollgateError('request_not_found', 'There is no such request. List the open ones.');
}

/** The sessions that wait for someone. A tenant's own sort before its automations' runs. */
async function sessionsAsking(
  runtime: Runtime,
  caller: Caller,
  { after: given, limit }: Paging,
): Promise<Page<string>> {
  const runs = caller.automations;
  // A name has no colon, and an id of no tenant's is a run's.
  const isOwn = given !== undefined && !(runs && given.includes(':') && !tenantOf(given));
  const page = { after: isOwn ? sessionIdOf(caller, given) : given, limit: limit + 1 };
  const own = await sessionsOf(runtime, caller, { ...page, status: 'waiting' });
  const ids: string[] = own.map(({ sessionId }) => sessionId);
  if (runs && ids.length <= limit) ids.push(...(await runs.waiting(page)));
  return pageOf(ids, limit, (id) => id);
}

/** The open requests of up to `limit` sessions. One that does not verify hides none of the others'. */
export async function openRequests(
  runtime: Runtime,
  caller: Caller,
  paging: Paging,
  onRefused: (error: TollgateError, sessionId: string) => void,
): Promise<Page<Listed>> {
  const page = await sessionsAsking(runtime, caller, paging);
  const items: Listed[] = [];
  for (const sessionId of page.items) {
    const open = await runtime.waiting(sessionId).catch((error: unknown) => {
      if (!isRefusedJournal(error)) throw error;
      onRefused(error, sessionId);
      return [];
    });
    const session = await reachedSession(runtime, caller, sessionId);
    if (!session) continue;
    const automationRunId = isAutomation(session) ? sessionId : undefined;
    items.push(...open.map((request) => ({ ...request, automationRunId })));
  }
  return { items, next: page.next };
}
