import { type SessionId } from '@tollgate/types';
import { isJsonObject, parseJson } from '@tollgate/types/internal';

/** What can go wrong with a write. After `lose_reply` and `crash_after` it is stored all the same. */
export type Fault = 'fail' | 'lose_reply' | 'crash_before' | 'crash_after';

/** A write that a process is about to make. `kind` is an open set. */
export interface JournalWrite {
  /** Counts this process's writes, from 1. */
  readonly number: number;
  readonly kind: 'claim' | 'append' | 'send' | 'delete' | 'blob' | 'key';
  readonly sessionId: SessionId;
  /** The types of the events, or of the inbox entry, that it holds. */
  readonly events: readonly string[];
}

/** A journal stores any text, so a body that is not an event has no type. */
export function typesOf(records: readonly { readonly body: string }[]): string[] {
  return records.flatMap(({ body }) => {
    const event = parseJson(body);
    return isJsonObject(event) && typeof event.type === 'string' ? event.type : [];
  });
}
