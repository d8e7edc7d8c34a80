import type { Tenancy } from '@tollgate/host/internal';
import type { Runtime } from '@tollgate/runtime';
import { sessionOfRequest } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { Caller } from '../access/caller.ts';
import { ownSessions, reachedSession, sessionsUnder } from '../access/tenancy.ts';
import type { SessionPage } from '../access/tenancy.ts';

/** Where a list of automations' runs begins. What a session is, its record says. */
const AUTOMATION_RUNS = 'automation:run:';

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

/** A page of the sessions that wait for someone: a tenant's own, and then its automations' runs. */
export async function sessionsAsking(
  runtime: Runtime,
  caller: Caller,
  { after, limit }: { readonly after?: string; readonly limit: number },
): Promise<SessionPage> {
  const status = 'waiting';
  const isInRuns = caller.hasAutomations && after?.startsWith(AUTOMATION_RUNS);
  const own = isInRuns
    ? { items: [] }
    : await ownSessions(runtime, caller, { status, after, limit });
  if (own.next !== undefined || !caller.hasAutomations) return own;
  const page = { status, after: isInRuns ? after : undefined, limit } as const;
  const runs = await sessionsUnder(runtime, AUTOMATION_RUNS, page, async () => true);
  const all = [...own.items, ...runs.items];
  const items = all.slice(0, limit);
  return { items, next: all.length > limit ? items.at(-1)?.sessionId : runs.next };
}
