import type { JsonObject } from '@tollgate/types';
import type { Client } from './clients.ts';

/** How long a hook may take besides its wait for a person. Then it gives up, and denies. */
export const OVERTIME_S = 20;

/** Room for a slow start, so that the client never gives up first. */
const MARGIN_S = 20;

/** A client runs the call if its hook exits with anything but 2, or says nothing with it. */
const OR_BLOCK = `|| { echo 'The Tollgate hook failed, so this call was not run. Tell the user.' >&2; exit 2; }`;

/** At other moments, to block is to hide a result or to keep the agent going. Gemini CLI blocks on any code above 1. */
const OR_WARN = '|| exit 1';

/** The settings that have a client run a shell command for each of its events. */
export function settingsFor(client: Client, command: string, waitS: number): JsonObject {
  const timeoutS = Math.ceil(waitS) + OVERTIME_S + MARGIN_S;
  const hooks = Object.entries(client.events).map(([event, moment]) => {
    const blocks = moment === 'before';
    const hook = {
      type: 'command',
      command: `${command} ${blocks ? OR_BLOCK : OR_WARN}`,
      ...client.limits(timeoutS, blocks),
    };
    return [event, [{ hooks: [hook] }]] as const;
  });
  return { hooks: Object.fromEntries(hooks) };
}
