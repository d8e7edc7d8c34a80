// An entry's row id is its time, followed by a slot among the entries of that millisecond. FTS5 keeps
// each term's rows in order of id, so a page of any query is read straight off its terms' lists.
import type { FoundEntry, IndexEntry, IndexQuery, JournalIndex } from '@tollgate/ports';
import { MAX_INDEXED_TIME } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';

const SLOT_BITS = 21;
const LAST_SLOT = 2 ** SLOT_BITS - 1;

/** An id has more bits than a number, so it is put together and taken apart in SQL. */
const ID = `(? << ${SLOT_BITS} | ?)`;
const TIME_AND_SLOT = `id >> ${SLOT_BITS}, id & ${LAST_SLOT}`;
const BETWEEN_TIMES = `BETWEEN (? << ${SLOT_BITS}) AND (? << ${SLOT_BITS} | ${LAST_SLOT})`;
const MATCHING = `index_terms MATCH ? AND index_terms.rowid ${BETWEEN_TIMES}`;

/**
 * With `secure-delete`, a deleted row's terms leave the index at once, and not at some later merge.
 * `detail = none` would save a little, but with both SQLite 3.53 loses rows after one that is replaced.
 */
export const ENTRY_TABLES = `
  CREATE TABLE index_entries (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    key TEXT NOT NULL,
    terms TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session_id, key)
  );
  CREATE VIRTUAL TABLE index_terms
    USING fts5 (terms, content = '', columnsize = 0, tokenize = ascii);
  INSERT INTO index_terms (index_terms, rank) VALUES ('secure-delete', 1);`;

type StoredRow = [time: number, slot: number, terms: string];
type FoundRow = [time: number, sessionId: SessionId, key: string, body: string];

/** What to tell FTS5 of one row. */
interface Change {
  readonly time: number;
  readonly slot: number;
  readonly removed?: string;
  readonly added?: string;
}

/** What becomes of one session's entries. */
export interface EntryUpdate {
  readonly sessionId: SessionId;
  readonly remove: readonly string[] | 'all';
  readonly put: readonly IndexEntry[];
}

const without = (terms: readonly string[], others: ReadonlySet<string>): string =>
  terms.filter((term) => !others.has(term)).join(' ');

function boundsOf({ terms, since = 0, until = Infinity }: IndexQuery): [string, number, number] {
  const groups = terms.map((group) => `(${group.map((term) => `"${term}"`).join(' OR ')})`);
  const first = Math.min(Math.max(Math.ceil(since), 0), MAX_INDEXED_TIME);
  return [
    groups.join(' AND '),
    first,
    Math.max(Math.min(Math.ceil(until) - 1, MAX_INDEXED_TIME), -1),
  ];
}

/** The entries of the index, and their terms. The caller supplies the transaction. */
export class Entries {
  readonly #sql;
  readonly #pages;

  constructor(database: Database) {
    const own = 'FROM index_entries WHERE session_id = ?';
    this.#sql = {
      get: database.prepare<[time: number, terms: string, body: string]>(
        `SELECT id >> ${SLOT_BITS}, terms, body ${own} AND key = ?`,
      ),
      stored: database.prepare<StoredRow>(`SELECT ${TIME_AND_SLOT}, terms ${own} AND key = ?`),
      allStored: database.prepare<StoredRow>(`SELECT ${TIME_AND_SLOT}, terms ${own}`),
      lastSlot: database.prepare<[number | null]>(
        `SELECT max(id) & ${LAST_SLOT} FROM index_entries WHERE id ${BETWEEN_TIMES}`,
      ),
      add: database.prepare(`INSERT INTO index_entries VALUES (${ID}, ?, ?, ?, ?)`),
      revise: database.prepare(`UPDATE index_entries SET terms = ?, body = ? WHERE id = ${ID}`),
      remove: database.prepare(`DELETE FROM index_entries WHERE id = ${ID}`),
      addTerms: database.prepare(`INSERT INTO index_terms (rowid, terms) VALUES (${ID}, ?)`),
      removeTerms: database.prepare(
        `INSERT INTO index_terms (index_terms, rowid, terms) VALUES ('delete', ${ID}, ?)`,
      ),
      count: database.prepare<[number]>(`SELECT count(*) FROM index_terms WHERE ${MATCHING}`),
    };
    const pages = (direction: string, past: string) =>
      ({
        lastTime: database.prepare<[number]>(
          `SELECT rowid >> ${SLOT_BITS} FROM index_terms WHERE ${MATCHING}
           ORDER BY rowid ${direction} LIMIT 1 OFFSET ?`,
        ),
        rows: database.prepare<FoundRow>(
          `SELECT id >> ${SLOT_BITS} AS time, session_id, key, body
           FROM index_terms CROSS JOIN index_entries ON id = index_terms.rowid
           WHERE ${MATCHING} AND (time, session_id, key) ${past} (?, ?, ?)
           ORDER BY time ${direction}, session_id ${direction}, key ${direction} LIMIT ?`,
        ),
      }) as const;
    this.#pages = { newest: pages('DESC', '<'), oldest: pages('ASC', '>') };
  }

  get(sessionId: SessionId, key: string): IndexEntry | undefined {
    const row = this.#sql.get.get(sessionId, key);
    return row && { key, time: row[0], terms: row[1].split(' '), body: row[2] };
  }

  count(query: IndexQuery): number {
    return this.#sql.count.get(...boundsOf(query))?.[0] ?? 0;
  }

  /** Slots are in order of arrival, so the page's first and last milliseconds are sorted whole. */
  find(query: Parameters<JournalIndex['find']>[0]): Omit<FoundEntry, 'held'>[] {
    const { order, limit } = query;
    const [match, first, last] = boundsOf(query);
    const { lastTime, rows } = this.#pages[order];
    const start = order === 'newest' ? last + 1 : first - 1;
    const { time = start, sessionId = '', key = '' } = query.after ?? {};
    const span = (from: number, to: number | undefined): [number, number] =>
      order === 'newest'
        ? [to ?? first, Math.min(from, last)]
        : [Math.min(Math.max(from, first), last + 1), to ?? last];
    const next = order === 'newest' ? time - 1 : time + 1;
    const end = lastTime.get(match, ...span(next, undefined), limit - 1)?.[0];
    return rows
      .all(match, ...span(time, end), time, sessionId, key, limit)
      .map((row) => ({ time: row[0], sessionId: row[1], key: row[2], body: row[3] }));
  }

  update(updates: readonly EntryUpdate[]): void {
    const changes: Change[] = [];
    for (const { sessionId, remove, put } of updates) {
      const removed =
        remove === 'all'
          ? this.#sql.allStored.all(sessionId)
          : remove.flatMap((key) => this.#sql.stored.all(sessionId, key));
      for (const row of removed) changes.push(this.#remove(row));
      for (const entry of put) {
        const stored = remove === 'all' ? undefined : this.#sql.stored.get(sessionId, entry.key);
        if (stored && stored[0] !== entry.time) changes.push(this.#remove(stored));
        const isSameRow = stored?.[0] === entry.time;
        changes.push(isSameRow ? this.#revise(stored, entry) : this.#add(sessionId, entry));
      }
    }
    // FTS5 writes out a segment whenever an id is lower than the one before it.
    changes.sort((left, right) => left.time - right.time || left.slot - right.slot);
    for (const { time, slot, removed, added } of changes) {
      if (removed !== undefined) this.#sql.removeTerms.run(time, slot, removed);
      if (added !== undefined) this.#sql.addTerms.run(time, slot, added);
    }
  }

  #add(sessionId: SessionId, { key, time, terms, body }: IndexEntry): Change {
    const slot = (this.#sql.lastSlot.get(time, time)?.[0] ?? -1) + 1;
    const added = terms.join(' ');
    this.#sql.add.run(time, slot, sessionId, key, added, body);
    return { time, slot, added };
  }

  /** A table with no content takes each term on its own, so a long session's old ones are left alone. */
  #revise([time, slot, stored]: StoredRow, { terms, body }: IndexEntry): Change {
    this.#sql.revise.run(terms.join(' '), body, time, slot);
    const before = stored.split(' ');
    const removed = without(before, new Set(terms)) || undefined;
    return { time, slot, removed, added: without(terms, new Set(before)) };
  }

  #remove([time, slot, terms]: StoredRow): Change {
    this.#sql.remove.run(time, slot);
    return { time, slot, removed: terms };
  }
}
