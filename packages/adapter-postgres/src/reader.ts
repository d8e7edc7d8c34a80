import type {
  InboxRecord,
  Journal,
  JournalRecord,
  SessionListing,
  StoredSession,
} from '@tollgate/ports';
import { assertStorable } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Connections } from './connections.ts';

interface Row {
  readonly sequence: number;
  readonly body: string;
  /** Null for an inbox entry. */
  readonly hash: string | null;
  readonly key_id: string | null;
  readonly signature: string | null;
}

/** The last sequences of a session's records and of its inbox. */
export interface Head {
  readonly sessionId: SessionId;
  readonly records: number;
  readonly inbox: number;
}

/** A listing, with the token of the session's claim even if that has expired. */
export type Listed = SessionListing & { readonly token: string | null };

function entryOf({ sequence, body, key_id, signature }: Row): InboxRecord {
  return { sequence, body, seal: { keyId: key_id ?? '', signature: signature ?? '' } };
}

function recordOf({ sequence, body, key_id, signature }: Row, hash: string): JournalRecord {
  return key_id === null || signature === null
    ? { sequence, body, hash }
    : { sequence, body, hash, seal: { keyId: key_id, signature } };
}

/** All that a journal reads. Each is one statement, and so sees one moment. */
export class Reader {
  readonly #connections: Connections;
  readonly #schema: string;
  readonly #inbox: string;

  constructor(connections: Connections, schema: string) {
    this.#connections = connections;
    this.#schema = schema;
    this.#inbox = `SELECT sequence, body, NULL AS hash, key_id, signature FROM ${schema}.inbox
      WHERE session_id = $1`;
  }

  async session(sessionId: SessionId, after: number | undefined): Promise<StoredSession> {
    const rows = await this.#connections.read<Row>(
      `SELECT sequence, body, hash, key_id, signature FROM ${this.#schema}.events
       WHERE session_id = $1 AND ($2::bigint IS NULL OR sequence > $2)
       UNION ALL ${this.#inbox} ORDER BY sequence`,
      [sessionId, after],
    );
    return {
      records: rows.flatMap((row) => (row.hash === null ? [] : recordOf(row, row.hash))),
      inbox: rows.filter(({ hash }) => hash === null).map(entryOf),
    };
  }

  async inbox(sessionId: SessionId): Promise<InboxRecord[]> {
    const query = `${this.#inbox} ORDER BY sequence`;
    return (await this.#connections.read<Row>(query, [sessionId])).map(entryOf);
  }

  list({ status, due, now, after, limit }: Parameters<Journal['list']>[0]): Promise<Listed[]> {
    const sessions = `${this.#schema}.sessions`;
    const page = (from: string, condition = 'true'): string =>
      `(SELECT session_id, status FROM ${from}
        WHERE ${condition} AND session_id > $1 AND sequence > 0 AND ($2::text IS NULL OR status = $2)
        ORDER BY session_id LIMIT $3)`;
    // `OFFSET 0` keeps the planner from walking every session in order of id, to save a sort.
    // A range with two ends has it take the index even before the table has statistics.
    const timedOut = `(
      SELECT * FROM ${sessions} WHERE due_at BETWEEN '-Infinity' AND $4 OFFSET 0
    ) AS timed_out`;
    const listed = due
      ? `(${page(sessions, '(due OR inbox_sequence > inbox_read)')} UNION ${page(timedOut)})`
      : page(sessions);
    const values = [after ?? '', status, Math.min(Math.max(limit, 0), Number.MAX_SAFE_INTEGER)];
    return this.#connections.read<Listed>(
      `SELECT session_id AS "sessionId", status,
         token, epoch IS NOT NULL AND ${this.#schema}.is_live(renewed_at) AS held
       FROM ${listed} AS listed LEFT JOIN ${this.#schema}.claims USING (session_id)
       ORDER BY session_id LIMIT $3`,
      due ? [...values, now] : values,
    );
  }

  heads(sessionIds: readonly SessionId[]): Promise<Head[]> {
    return this.#connections.read<Head>(
      `SELECT session_id AS "sessionId", sequence AS records, inbox_sequence AS inbox
       FROM ${this.#schema}.sessions WHERE session_id = ANY ($1)`,
      [sessionIds],
    );
  }

  async blob(sessionId: SessionId, key: string): Promise<Uint8Array | undefined> {
    assertStorable(key);
    const [row] = await this.#connections.read<{ bytes: Uint8Array }>(
      `SELECT bytes FROM ${this.#schema}.blobs
       WHERE session_id = $1 AND key_digest = sha256(convert_to($2, 'UTF8'))`,
      [sessionId, key],
    );
    return row?.bytes;
  }
}
