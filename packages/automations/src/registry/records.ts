import type { RuntimeEvent } from '@tollgate/types';
import { codeOf, isRefusedJournal, messageOf } from '@tollgate/types/internal';
import type { Setup } from '../setup/setup.ts';

/** A session's verified events, or none if there is no such session. */
export function eventsOf({ records }: Setup, sessionId: string): Promise<readonly RuntimeEvent[]> {
  return records.events(sessionId).catch((error: unknown) => {
    if (codeOf(error) === 'session_not_found') return [];
    throw error;
  });
}

/** For lists: a session that is damaged, or too new, is reported and does not hide the others. */
export function unlessRefused<Value>(
  { warn }: Setup,
  reading: Promise<Value>,
): Promise<Value | undefined> {
  return reading.catch((error: unknown) => {
    if (!isRefusedJournal(error)) throw error;
    warn(`A session is left out of the list. ${messageOf(error)}`);
    return undefined;
  });
}
