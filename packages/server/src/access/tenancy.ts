import { tenancyOf, tenantOf, tenantPrefix } from '@tollgate/host/internal';
import type { Tenancy } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { SessionId, TollgateError } from '@tollgate/types';
import type { Caller } from './caller.ts';
import { listedOwnerOf, ownerOf } from './owner.ts';

const SESSION_NAME = /^[A-Za-z\d][\w.-]{0,119}$/;

/** A session that is out of reach gets the same answer as one that does not exist. */
export const sessionNotFound = (): TollgateError =>
  new TollgateError('session_not_found', 'There is no such session. Check its id.');

/** The id of a caller's session, from its name or from that id. The session may not exist yet. */
export function sessionIdOf({ tenant }: Caller, given: string): string {
  const prefix = tenantPrefix(tenant);
  const name = given.startsWith(prefix) ? given.slice(prefix.length) : given;
  if (tenantOf(name) !== undefined) throw sessionNotFound();
  if (SESSION_NAME.test(name)) return prefix + name;
  throw new TollgateError(
    'request_invalid',
    `A session's name is 1 to 120 letters, digits, "_", "." or "-". It starts with a letter or a digit.`,
  );
}

export const isAutomation = ({ recorded }: Tenancy): boolean => recorded?.kind === 'automation';

/** The session of this very id, if a caller reaches it. A subagent's belongs with the one at its top. */
export async function reachedSession(
  runtime: Runtime,
  caller: Caller,
  sessionId: string,
): Promise<Tenancy | undefined> {
  if (!SessionId.safeParse(sessionId).success) return undefined;
  const session = await tenancyOf(runtime, sessionId);
  if (session.tenant !== caller.tenant) return undefined;
  // An automation's steps are its own affair. Only the run has requests for people.
  if (isAutomation(session) && !(caller.hasAutomations && session.rootId === sessionId))
    return undefined;
  if (caller.reach === 'tenant') return session;
  return (await ownerOf(runtime, session.rootId))?.caller === caller.id ? session : undefined;
}

/** The session that a caller means, if it is one whose id the server did not make, as a subagent's. */
export async function unnamedSession(
  runtime: Runtime,
  caller: Caller,
  given: string,
): Promise<Tenancy | undefined> {
  if (given.startsWith(tenantPrefix(caller.tenant))) return undefined;
  const session = await reachedSession(runtime, caller, given);
  return session && !isAutomation(session) ? session : undefined;
}

/** Finds a session among a caller's, by its id or else by its name. */
export async function ownSession(
  runtime: Runtime,
  caller: Caller,
  given: string,
): Promise<Tenancy> {
  const session =
    (await unnamedSession(runtime, caller, given)) ??
    (await reachedSession(runtime, caller, sessionIdOf(caller, given)));
  if (!session) throw sessionNotFound();
  return session;
}

/** Throws unless the session is the caller's to add to, or has not begun. */
export async function checkOwnOrNew(
  runtime: Runtime,
  caller: Caller,
  sessionId: string,
): Promise<Tenancy> {
  const session = await tenancyOf(runtime, sessionId);
  const owner = caller.reach === 'own' && (await ownerOf(runtime, session.rootId));
  if (session.tenant === caller.tenant && (!owner || owner.caller === caller.id)) return session;
  throw new TollgateError('session_not_found', 'You have no such session. Use another name.');
}

interface Paging {
  readonly status?: 'waiting' | 'due';
  readonly after?: string;
  readonly limit: number;
}

/** Some sessions, and the `after` of the next page if there is one. */
export interface SessionPage {
  readonly items: SessionSummary[];
  readonly next?: string;
}

/** A page of the sessions whose ids start so, and that pass a test. */
export async function sessionsUnder(
  runtime: Runtime,
  prefix: string,
  { status, limit, ...page }: Paging,
  isListed: (session: SessionSummary) => Promise<boolean>,
): Promise<SessionPage> {
  const found: SessionSummary[] = [];
  let after: string | undefined = page.after ?? prefix;
  // It reads on until the page is full, since `next` must not name a colleague's session.
  while (after !== undefined && found.length <= limit) {
    const listed = await runtime.sessions({ status, after, limit: limit + 1 });
    const under: SessionSummary[] = listed.filter(({ sessionId }) => sessionId.startsWith(prefix));
    for (const session of under) if (await isListed(session)) found.push(session);
    after = under[limit]?.sessionId;
  }
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? items.at(-1)?.sessionId : undefined };
}

/** A page of the named sessions that a caller reaches. A whole tenant's takes no journal's reading. */
export function ownSessions(runtime: Runtime, caller: Caller, page: Paging): Promise<SessionPage> {
  const after = page.after === undefined ? undefined : sessionIdOf(caller, page.after);
  return sessionsUnder(
    runtime,
    tenantPrefix(caller.tenant),
    { ...page, after },
    async (session) => {
      if (caller.reach === 'tenant') return true;
      const owner = await listedOwnerOf(runtime, session);
      return owner.tenant === caller.tenant && owner.caller === caller.id;
    },
  );
}
