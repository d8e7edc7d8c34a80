// The names that automations keep for their sessions. They are spelt out here, so that an ordinary
// run does not pay for loading that package. What a session is, its own record says.
import { TollgateError } from '@tollgate/types';

const PREFIX = 'automation:';

/** The id under which an automation's revisions and grants are stored. */
export const definitionIdOf = (name: string): string => `${PREFIX}def:${name}`;

/** The automation for which an id is kept, whether or not a session has it, or can be read. */
export const automationReserving = (sessionId: string): string | undefined =>
  new RegExp(`^${PREFIX}\\w+:([^:]+)`).exec(sessionId)?.[1];

/** Keeps turns and direct calls from taking an id that an automation may need. */
export function refuseAutomationSessions({ sessionId }: { readonly sessionId?: string }): void {
  if (!sessionId?.startsWith(PREFIX)) return;
  const message = `An id that starts with "${PREFIX}" belongs to an automation; use \`tollgate automation\`, or another id.`;
  throw new TollgateError('session_reserved', message);
}
