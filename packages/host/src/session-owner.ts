// Whose a session is: the command line's, a server's or an automation's.
import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { codeOf, tenantOf } from '@tollgate/types/internal';

/** Who goes on with a session once its requests are answered. */
export type SessionOwner =
  | { readonly kind: 'automation'; readonly runId: string }
  | { readonly kind: 'server' | 'command_line' };

/** By what the session records of itself. One with no turn and no call yet is nobody's. */
export async function ownerOfSession(
  runtime: Runtime,
  sessionId: string,
): Promise<SessionOwner | undefined> {
  try {
    const { kind, rootId, tenant } = await runtime.session(sessionId);
    if (kind === 'automation') return { kind, runId: rootId };
    return { kind: tenant === undefined ? 'command_line' : 'server' };
  } catch (error) {
    if (codeOf(error) === 'session_not_found') return undefined;
    throw error;
  }
}

const leaveToServer = (problem: string): TollgateError =>
  new TollgateError(
    'request_invalid',
    `${problem}; leave it to \`tollgate serve\`, which goes on with it once it is answered.`,
  );

/** Keeps the command line from taking an id that is set aside for a server. */
export function refuseReservedId(sessionId: string): void {
  if (tenantOf(sessionId) !== undefined)
    throw leaveToServer(`The id ${sessionId} is kept for a server's session`);
}

/** Run from here, a tenant's approved calls would act on this folder and under this policy. */
export async function refuseServedSession(runtime: Runtime, sessionId: string): Promise<void> {
  if ((await ownerOfSession(runtime, sessionId))?.kind === 'server')
    throw leaveToServer(`${sessionId} is a tenant's session`);
}
