// What a journal keeps so that questions across sessions cost a page, and not the store. The runtime
// derives all of it from the sessions, and can do so again.
import type { SessionId } from '@tollgate/types';
import type { Announcement } from './outbox.ts';
import type { LogAppend } from './receipt-log.ts';

/** The times of entries are whole numbers from 0 up to this, the start of the year 2100. */
export const MAX_INDEXED_TIME = Date.UTC(2100, 0);

/** One line of a list. A store reads neither its terms nor its body. */
export interface IndexEntry {
  /** Tells it from its session's other entries. */
  readonly key: string;
  readonly time: number;
  /** What finds it: at least one, all distinct, each up to 64 of `a` to `z` and `0` to `9`. */
  readonly terms: readonly string[];
  readonly body: string;
}

/** Entries are in order of these three. Texts compare by their UTF-8 bytes. */
export interface IndexPosition {
  readonly time: number;
  readonly sessionId: SessionId;
  readonly key: string;
}

/** An entry that a query has found. */
export interface FoundEntry extends IndexPosition {
  readonly body: string;
  /** Whether a live holder has claimed its session. */
  readonly held: boolean;
}

/** The entries that have a term of each group, from `since` up to but not including `until`. */
export interface IndexQuery {
  /** There is at least one group, and none is empty. */
  readonly terms: readonly (readonly string[])[];
  readonly since?: number;
  readonly until?: number;
}

/**
 * Says that the index may be behind a session. Each commit with records, and each inbox entry, makes
 * or counts on the session's mark, in its own transaction. Deleting the session removes it.
 */
export interface Mark {
  readonly sessionId: SessionId;
  /** New with each mark, and with each update that leaves the mark in place. */
  readonly ticket: string;
  /** Grows with each write to the session. */
  readonly changes: number;
}

/** What one session adds to the index. */
export interface IndexUpdate {
  /** As it was before the session was read. It goes, unless it has counted a change since. */
  readonly mark: Mark;
  /** Leaves the mark in any case. */
  readonly keepsMark?: boolean;
  /** The keys of the entries to remove, which need not exist. This is done first. */
  readonly remove: readonly string[] | 'all';
  /** Each takes the place of any with its key. */
  readonly put: readonly IndexEntry[];
  /** What it adds to the outbox. */
  readonly announcement?: Announcement;
}

/** The index of a journal. A session's entries go when it is deleted, and leave no copy. */
export interface JournalIndex {
  /** In order of id, starting after `after`. With `among`, only those of these sessions. */
  marks(query: {
    readonly among?: readonly SessionId[];
    readonly after?: SessionId;
    readonly limit: number;
  }): Promise<readonly Mark[]>;
  countMarks(): Promise<number>;
  /** Marks those of these sessions that have records, as a commit would. */
  mark(sessionIds: readonly SessionId[]): Promise<void>;
  get(sessionId: SessionId, key: string): Promise<IndexEntry | undefined>;
  /** A page in one direction, starting past `after`. */
  find(
    query: IndexQuery & {
      readonly order: 'newest' | 'oldest';
      readonly after?: IndexPosition;
      readonly limit: number;
    },
  ): Promise<readonly FoundEntry[]>;
  count(query: IndexQuery): Promise<number>;
  /**
   * Writes all of this durably, or none. False if a mark is gone or has another ticket, or if the log
   * has another revision: someone else has got there first.
   */
  write(updates: readonly IndexUpdate[], append?: LogAppend): Promise<boolean>;
  /** Removes every entry, and gives every session that has records a new mark. The log and the outbox stay. */
  clear(): Promise<void>;
}
