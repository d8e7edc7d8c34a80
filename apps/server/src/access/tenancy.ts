import { tenantOf, tenantPrefix } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Caller } from './caller.ts';
import { listedOwnerOf, termsOf } from './owner.ts';

const SESSION_NAME = /^[A-Za-z\d][\w.-]{0,119}$/;
const SUBAGENT_PREFIX = 'child-';

/** A session that a caller may reach. */
export interface OwnSession {
  readonly sessionId: string;
  /** The session that an engine runs for it: itself, unless it is a subagent's. */
  readonly rootId: string;
}

/** A session that is out of reach gets the same answer as one that does not exist. */
export const sessionNotFound = (): TollgateError =>
  new TollgateError('session_not_found', 'There is no such session. Check its id.');

/** The id of a caller's session, from its name or from that id. The session may not exist yet. */
export function sessionIdOf({ tenant }: Caller, given: string): string {
  const prefix = tenantPrefix(tenant);
  const name = given.startsWith(prefix) ? given.slice(prefix.length) : given;
  if (tenantOf(name) !== undefined) throw sessionNotFound();
  if (SESSION_NAME.test(name) && !name.startsWith(SUBAGENT_PREFIX)) return prefix + name;
  throw new TollgateError(
    'request_invalid',
    `A session's name is 1 to 120 letters, digits, "_", "." or "-". It starts with a letter or a digit, and not with "${SUBAGENT_PREFIX}".`,
  );
}

async function rootOf(runtime: Runtime, sessionId: string): Promise<string> {
  if (!sessionId.startsWith(SUBAGENT_PREFIX)) return sessionId;
  const terms = await termsOf(runtime, sessionId);
  const parentId = terms?.delegatedBy && terms.lineage?.parentSessionId;
  return parentId ? rootOf(runtime, parentId) : sessionId;
}

/** Finds a session among a caller's. A subagent's belongs with the one at its top. */
export async function ownSession(
  runtime: Runtime,
  caller: Caller,
  given: string,
): Promise<OwnSession> {
  const sessionId = given.startsWith(SUBAGENT_PREFIX) ? given : sessionIdOf(caller, given);
  const rootId = await rootOf(runtime, sessionId);
  if (tenantOf(rootId) !== caller.tenant) throw sessionNotFound();
  if (caller.reach === 'own' && (await termsOf(runtime, rootId))?.caller !== caller.id)
    throw sessionNotFound();
  return { sessionId, rootId };
}

/** Throws unless the session is the caller's to add to, or has not begun. */
export async function checkOwnOrNew(
  runtime: Runtime,
  caller: Caller,
  sessionId: string,
): Promise<void> {
  if (caller.reach === 'tenant') return;
  const terms = await termsOf(runtime, sessionId);
  if (!terms || terms.caller === caller.id) return;
  throw new TollgateError('session_not_found', 'You have no such session. Use another name.');
}

/** A page of the sessions that a caller reaches, and the `after` of the next page if there is one. */
export async function ownSessions(
  runtime: Runtime,
  caller: Caller,
  page: { readonly status?: 'waiting' | 'due'; readonly after?: string; readonly limit: number },
): Promise<{ items: SessionSummary[]; next?: string }> {
  const { status, limit } = page;
  const prefix = tenantPrefix(caller.tenant);
  const own: SessionSummary[] = [];
  let after: string | undefined =
    page.after === undefined ? prefix : sessionIdOf(caller, page.after);
  // It reads on until the page is full, since `next` must not name a colleague's session.
  while (after !== undefined && own.length <= limit) {
    const listed = await runtime.sessions({ status, after, limit: limit + 1 });
    const inTenant: SessionSummary[] = listed.filter(({ sessionId }) =>
      sessionId.startsWith(prefix),
    );
    for (const session of inTenant) {
      if (caller.reach === 'tenant' || (await listedOwnerOf(runtime, session)) === caller.id)
        own.push(session);
    }
    after = inTenant[limit]?.sessionId;
  }
  const items = own.slice(0, limit);
  return { items, next: own.length > limit ? items.at(-1)?.sessionId : undefined };
}
