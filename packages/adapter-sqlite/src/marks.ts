import type { JournalIndex, Mark } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';

type MarkRow = [sessionId: SessionId, ticket: string, changes: number];

const TICKET = 'hex(randomblob(8))';

/** For a row of `sessions`, whose own `sequence` is only as of its last change. */
export const HAS_RECORDS = 'EXISTS (SELECT 1 FROM events WHERE session_id = sessions.session_id)';

/** Marks every session that has records. A migration and a rebuild both start from this. */
export const MARK_ALL = `REPLACE INTO index_marks
  SELECT session_id, ${TICKET}, 1 FROM sessions WHERE ${HAS_RECORDS}`;

/** Which sessions the index may be behind. The caller supplies the transaction. */
export class Marks {
  readonly #sql;

  constructor(database: Database) {
    const page = 'session_id > ? ORDER BY session_id LIMIT ?';
    this.#sql = {
      change: database.prepare(
        `INSERT INTO index_marks VALUES (?, ${TICKET}, 1)
         ON CONFLICT DO UPDATE SET changes = changes + 1`,
      ),
      find: database.prepare<MarkRow>('SELECT * FROM index_marks WHERE session_id = ?'),
      all: database.prepare<MarkRow>(`SELECT * FROM index_marks WHERE ${page}`),
      among: database.prepare<MarkRow>(
        `SELECT * FROM index_marks WHERE session_id IN (SELECT value FROM json_each(?)) AND ${page}`,
      ),
      count: database.prepare<[number]>('SELECT count(*) FROM index_marks'),
      renew: database.prepare(`UPDATE index_marks SET ticket = ${TICKET} WHERE session_id = ?`),
      remove: database.prepare('DELETE FROM index_marks WHERE session_id = ?'),
    };
  }

  change(sessionId: SessionId): void {
    this.#sql.change.run(sessionId);
  }

  find(sessionId: SessionId): Mark | undefined {
    const row = this.#sql.find.get(sessionId);
    return row && { sessionId, ticket: row[1], changes: row[2] };
  }

  list({ among, after, limit }: Parameters<JournalIndex['marks']>[0]): Mark[] {
    const page = [after ?? '', limit];
    const rows = among
      ? this.#sql.among.all(JSON.stringify(among), ...page)
      : this.#sql.all.all(...page);
    return rows.map(([sessionId, ticket, changes]) => ({ sessionId, ticket, changes }));
  }

  count(): number {
    return this.#sql.count.get()?.[0] ?? 0;
  }

  renew(sessionId: SessionId): void {
    this.#sql.renew.run(sessionId);
  }

  remove(sessionId: SessionId): void {
    this.#sql.remove.run(sessionId);
  }
}
