import type { Advancer } from '@tollgate/ports';

/** The tenant of a caller who is given none. */
export const DEFAULT_TENANT = 'default';

/** A tenant's name. It is part of session ids, and may be a folder's name. */
export const TENANT_NAME = /^[A-Za-z\d][\w-]{0,63}$/;

/** What the id of each of a tenant's sessions starts with. So they list together, and page by id. */
export const tenantPrefix = (tenant: string): string => `@${tenant}:`;

/** The tenant that a session's id names. A subagent's names none, nor does the command line's. */
export function tenantOf(sessionId: string): string | undefined {
  const tenant = /^@([^:]+):/.exec(sessionId)?.[1];
  return tenant !== undefined && TENANT_NAME.test(tenant) ? tenant : undefined;
}

/** What to hand an engine, so that it leaves alone the sessions that no server made. */
export function servedSessions(runtime: Advancer): Advancer {
  return {
    advance: async (sessionId) => tenantOf(sessionId) === undefined || runtime.advance(sessionId),
    async *due() {
      for await (const sessionId of runtime.due()) {
        if (tenantOf(sessionId) !== undefined) yield sessionId;
      }
    },
  };
}
