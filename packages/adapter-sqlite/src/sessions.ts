import type {
  Commit,
  Exceeded,
  InboxRecord,
  Journal,
  JournalRecord,
  SessionListing,
  SessionStatus,
} from '@tollgate/ports';
import { assertStorable, refusal } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Charges } from './charges.ts';
import type { Database } from './database.ts';
import { isDamage, orMend } from './failures.ts';
import { HAS_RECORDS } from './marks.ts';
import type { Marks } from './marks.ts';
import type { Statement } from './statement.ts';

type EventRow = [
  sequence: number,
  body: string,
  hash: string,
  keyId: string | null,
  signature: string | null,
];
type InboxRow = [sequence: number, body: string, keyId: string, signature: string];
type ListingRow = [sessionId: SessionId, status: SessionStatus];
type HeadRow = [
  sequence: number | null,
  lastUnread: number | null,
  inboxRead: number | null,
  status: SessionStatus | null,
  due: number | null,
  dueAt: number | null,
];

/** Where a session stands. */
interface Head {
  readonly sequence: number;
  /** Of the last entry ever accepted, read or not. */
  readonly inboxSequence: number;
  readonly inboxRead: number;
  readonly status: SessionStatus | null;
  readonly due: boolean;
  readonly dueAt: number | null;
}

/** As `HAS_RECORDS`, but it takes the word of the session's row wherever that has one. */
export const HAS_HAD_RECORDS = `(sequence > 0 OR ${HAS_RECORDS})`;

type Listings = Record<'all' | 'byStatus' | 'due', Statement<ListingRow>>;

function listingsOf(database: Database, hasRecords: string): Listings {
  const listing = (filter: string): Statement<ListingRow> =>
    database.prepare(
      `SELECT session_id, status FROM sessions
       WHERE ${filter} AND ${hasRecords} ORDER BY session_id LIMIT ?`,
    );
  return {
    all: listing('session_id > ?'),
    byStatus: listing('status = ? AND session_id > ?'),
    due: listing(
      `session_id IN (
         SELECT session_id FROM sessions WHERE due UNION ALL SELECT session_id FROM inbox
         UNION ALL SELECT session_id FROM sessions WHERE due_at <= ?
       ) AND status = coalesce(?, status) AND session_id > ?`,
    ),
  };
}

const ADD_AT_START = `INSERT INTO events (rowid, session_id, sequence, body, hash, key_id, signature, time)
  VALUES ((SELECT min(rowid) - 1 FROM events), ?, ?, ?, ?, ?, ?, ?)`;

/**
 * The driver ends a text at its first NUL, so whatever was appended after one would go unseen.
 * `format` stops there too, and finds it several times as fast as `instr`.
 */
const whole = (...columns: string[]): string =>
  columns
    .map(
      (name) =>
        `iif(octet_length(format('%s', ${name})) < octet_length(${name}), hex(${name}), ${name})`,
    )
    .join();

/** The records, inbox and status of sessions. The caller supplies the transaction. */
export class Sessions {
  readonly #sql;
  readonly #charges: Charges;
  readonly #marks: Marks;
  readonly #database: Database;
  readonly #mendMarks: () => void;

  /** Rows are added to the table's last page. If that is damaged, they can go on its first. */
  readonly #addAtStart = (): void => {
    this.#sql.addRecord = this.#database.prepare(ADD_AT_START);
  };

  constructor(database: Database, charges: Charges, marks: Marks, mendMarks: () => void) {
    this.#database = database;
    this.#mendMarks = mendMarks;
    this.#marks = marks;
    this.#charges = charges;
    this.#sql = {
      head: database.prepare<HeadRow>(
        `SELECT (SELECT max(sequence) FROM events WHERE session_id = id),
           (SELECT max(sequence) FROM inbox WHERE session_id = id), inbox_read, status, due, due_at
         FROM (SELECT ? AS id) LEFT JOIN sessions ON session_id = id`,
      ),
      records: database.prepare<EventRow>(
        `SELECT sequence, ${whole('body', 'hash', 'key_id', 'signature')} FROM events
         WHERE session_id = ? AND sequence > ? ORDER BY sequence`,
      ),
      inbox: database.prepare<InboxRow>(
        `SELECT sequence, ${whole('body', 'key_id', 'signature')} FROM inbox
         WHERE session_id = ? ORDER BY sequence`,
      ),
      hasHadRecords: database.prepare<[1]>(
        `SELECT 1 FROM sessions WHERE session_id = ? AND ${HAS_HAD_RECORDS}`,
      ),
      listings: listingsOf(database, HAS_RECORDS),
      addRecord: database.prepare('INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)'),
      addEntry: database.prepare('INSERT INTO inbox VALUES (?, ?, ?, ?, ?)'),
      removeRead: database.prepare('DELETE FROM inbox WHERE session_id = ? AND sequence <= ?'),
      save: database.prepare('REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)'),
      remove: ['events', 'inbox', 'sessions'].map((table) =>
        database.prepare(`DELETE FROM ${table} WHERE session_id = ?`),
      ),
    };
  }

  head(sessionId: SessionId): Head {
    const [sequence, lastUnread, inboxRead, status = null, due, dueAt = null] =
      this.#sql.head.get(sessionId) ?? [];
    return {
      sequence: sequence ?? 0,
      inboxSequence: Math.max(lastUnread ?? 0, inboxRead ?? 0),
      inboxRead: inboxRead ?? 0,
      status,
      due: due === 1,
      dueAt,
    };
  }

  hasHadRecords(sessionId: SessionId): boolean {
    return this.#sql.hasHadRecords.get(sessionId) !== undefined;
  }

  records(sessionId: SessionId, after = -Infinity): JournalRecord[] {
    return this.#sql.records
      .all(sessionId, after)
      .map(([sequence, body, hash, keyId, signature]) =>
        keyId === null || signature === null
          ? { sequence, body, hash }
          : { sequence, body, hash, seal: { keyId, signature } },
      );
  }

  inbox(sessionId: SessionId): InboxRecord[] {
    return this.#sql.inbox.all(sessionId).map(([sequence, body, keyId, signature]) => ({
      sequence,
      body,
      seal: { keyId, signature },
    }));
  }

  list(query: Parameters<Journal['list']>[0]): Omit<SessionListing, 'held'>[] {
    try {
      return this.#list(this.#sql.listings, query);
    } catch (error) {
      if (!isDamage(error)) throw error;
      // One session's damage must not hide the others.
      return this.#list(listingsOf(this.#database, HAS_HAD_RECORDS), query);
    }
  }

  #list(
    { all, byStatus, due }: Listings,
    query: Parameters<Journal['list']>[0],
  ): Omit<SessionListing, 'held'>[] {
    const page = [query.after ?? '', Math.min(Math.max(query.limit, 0), Number.MAX_SAFE_INTEGER)];
    let rows: ListingRow[];
    if (query.due) rows = due.all(query.now ?? null, query.status ?? null, ...page);
    else rows = query.status ? byStatus.all(query.status, ...page) : all.all(...page);
    return rows.map(([sessionId, status]) => ({ sessionId, status }));
  }

  send(sessionId: SessionId, { sequence, body, seal }: InboxRecord): boolean {
    assertStorable(body);
    if (sequence !== this.head(sessionId).inboxSequence + 1) return false;
    this.#sql.addEntry.run(sessionId, sequence, body, seal.keyId, seal.signature);
    this.mark(sessionId);
    return true;
  }

  append(sessionId: SessionId, commit: Commit): boolean | Exceeded {
    const head = this.head(sessionId);
    assertContinues(sessionId, head, commit.records);
    const inboxRead = Math.max(head.inboxRead, Math.min(commit.inboxRead, head.inboxSequence));
    if (commit.release && inboxRead < head.inboxSequence) return false;
    for (const guard of commit.guards ?? []) {
      const guarded = guard.sessionId === sessionId ? head : this.head(guard.sessionId);
      if (guarded.inboxSequence > guard.inboxSequence) return false;
    }
    const exceeded = commit.charges && this.#charges.apply(sessionId, commit.charges);
    if (exceeded) return exceeded;

    for (const { sequence, body, hash, seal } of commit.records) {
      const { keyId = null, signature = null } = seal ?? {};
      const row = [sessionId, sequence, body, hash, keyId, signature, commit.time];
      orMend(this.#addAtStart, () => this.#sql.addRecord.run(...row));
    }
    if (commit.records.length > 0) this.mark(sessionId);
    if (inboxRead > head.inboxRead) this.#sql.removeRead.run(sessionId, inboxRead);
    const { status, due = false, dueAt = null } = commit;
    const isAsBefore =
      inboxRead === head.inboxRead &&
      status === head.status &&
      due === head.due &&
      dueAt === head.dueAt;
    // The usual commit leaves this table and its indexes alone, which saves writing their pages.
    if (!isAsBefore || commit.records.length === 0) {
      const sequence = head.sequence + commit.records.length;
      this.#sql.save.run(sessionId, status, commit.time, inboxRead, Number(due), sequence, dueAt);
      // An empty session keeps no row. Saving it first gives the commit a page to write, and so a sync.
      if (sequence === 0 && head.inboxSequence === 0) this.remove(sessionId);
    }
    return true;
  }

  /** Says that the index may be behind the session. */
  mark(sessionId: SessionId): void {
    orMend(this.#mendMarks, () => this.#marks.change(sessionId));
  }

  remove(sessionId: SessionId): void {
    for (const statement of this.#sql.remove) statement.run(sessionId);
  }
}

function assertContinues(id: SessionId, head: Head, records: readonly JournalRecord[]): void {
  for (const [index, { sequence, body }] of records.entries()) {
    assertStorable(body);
    const expected = head.sequence + index + 1;
    if (sequence !== expected) {
      const message = `Session ${id} needs record ${expected}, not ${sequence}; read it again before writing.`;
      throw refusal('conflict', 'sequence_conflict', message);
    }
  }
}
