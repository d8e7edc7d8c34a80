import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { Setup } from '../setup.ts';

const REFUSED_JOURNAL = ['journal_invalid', 'journal_format_unsupported'];

/** An error's code, or an empty text. */
export const codeOf = (error: unknown): string =>
  error instanceof TollgateError ? error.code : '';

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
    if (!REFUSED_JOURNAL.includes(codeOf(error))) throw error;
    warn(`A session is left out of the list. ${messageOf(error)}`);
    return undefined;
  });
}
