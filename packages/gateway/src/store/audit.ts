import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import type { JsonObject } from '@tollgate/types';

/** One line of the audit log. It names things, and holds no token, prompt or file's content. */
export interface AuditEntry {
  readonly sequence: number;
  /** Unix milliseconds. */
  readonly time: number;
  /** The route, such as `establish`, `chat` or `write`. An open set. */
  readonly action: string;
  /** `allowed`, or the code of a refusal or failure. */
  readonly outcome: string;
  readonly workload?: string;
  readonly caller?: string;
  readonly executionId?: string;
  readonly leaseId?: string;
  readonly requestId?: string;
  readonly detail?: JsonObject;
}

/** Which part of the audit log to read. */
export interface AuditQuery {
  readonly leaseId?: string;
  /** Gives the entries that follow this sequence number. Without it, the newest are given. */
  readonly after?: number;
  /** Defaults to 100. */
  readonly limit?: number;
}

/** Who did what. Nothing changes an entry, and only `retention` removes one. */
export class AuditLog {
  readonly #database: SyncDatabase;
  readonly #now: () => number;

  constructor(database: SyncDatabase, now: () => number) {
    this.#database = database;
    this.#now = now;
  }

  append(entry: Omit<AuditEntry, 'sequence' | 'time'>): void {
    const text = JSON.stringify({ time: this.#now(), ...entry });
    const sql = 'INSERT INTO audit (lease_id, entry) VALUES (?, ?)';
    this.#database.change(sql, entry.leaseId ?? null, text);
  }

  /** Oldest first. */
  read({ leaseId, after, limit = 100 }: AuditQuery): AuditEntry[] {
    const lease = leaseId === undefined ? [] : [leaseId];
    const rows = this.#database.rows<{ sequence: number; entry: string }>(
      `SELECT sequence, entry FROM audit
       WHERE ${leaseId === undefined ? '' : 'lease_id = ? AND'} sequence > ?
       ORDER BY sequence ${after === undefined ? 'DESC' : 'ASC'} LIMIT ?`,
      ...lease,
      after ?? 0,
      limit,
    );
    if (after === undefined) rows.reverse();
    return rows.map(({ sequence, entry }) => ({
      sequence,
      ...(JSON.parse(entry) as Omit<AuditEntry, 'sequence'>),
    }));
  }
}
