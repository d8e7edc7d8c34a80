import { tenantOf, tenantPrefix } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { isRefusedJournal, codeOf } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';

const SESSION_NAME = /^[A-Za-z\d][\w.-]{0,119}$/;
const SUBAGENT_PREFIX = 'child-';

/** A session that a caller may reach. */
export interface OwnSession {
  readonly sessionId: string;
  /** The session that an engine runs for it: itself, unless it is a subagent's. */
  readonly rootId: string;
}

/** Another tenant's session gets the same answer as one that does not exist. */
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
  const events = await runtime.events(sessionId).catch((error: unknown) => {
    // Whose it is cannot be learnt from a journal that does not verify.
    throw isRefusedJournal(error) || codeOf(error) === 'session_not_found'
      ? sessionNotFound()
      : error;
  });
  const terms = events.find((event) => event.type === 'turn_started')?.terms;
  const parentId = terms?.delegatedBy && terms.lineage?.parentSessionId;
  return parentId ? rootOf(runtime, parentId) : sessionId;
}

/** Finds a session among a caller's. A subagent's belongs to the tenant of the one at its top. */
export async function ownSession(
  runtime: Runtime,
  caller: Caller,
  given: string,
): Promise<OwnSession> {
  const sessionId = given.startsWith(SUBAGENT_PREFIX) ? given : sessionIdOf(caller, given);
  const rootId = await rootOf(runtime, sessionId);
  if (tenantOf(rootId) !== caller.tenant) throw sessionNotFound();
  return { sessionId, rootId };
}

/** A page of a tenant's sessions, and the `after` of the next page if there is one. */
export async function ownSessions(
  runtime: Runtime,
  caller: Caller,
  page: { readonly status?: 'waiting' | 'due'; readonly after?: string; readonly limit: number },
): Promise<{ items: SessionSummary[]; next?: string }> {
  const { status, limit } = page;
  const prefix = tenantPrefix(caller.tenant);
  const after = page.after === undefined ? prefix : sessionIdOf(caller, page.after);
  const listed = await runtime.sessions({ status, after, limit: limit + 1 });
  const own = listed.filter(({ sessionId }) => sessionId.startsWith(prefix));
  const items = own.slice(0, limit);
  return { items, next: own.length > limit ? items.at(-1)?.sessionId : undefined };
}
