import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import type { JsonObject } from '@tollgate/types';

/** Something that an execution has said of itself: a trace's span, or a part of its context audit. */
export interface Report {
  readonly kind: 'span' | 'snapshot' | 'derivation' | 'modelInvocation';
  readonly content: JsonObject;
}

/** Traces and context audits, by lease. */
export class Reports {
  readonly #database: SyncDatabase;

  constructor(database: SyncDatabase) {
    this.#database = database;
  }

  add(leaseId: string, kind: Report['kind'], content: object): void {
    const sql = 'INSERT INTO reports (lease_id, kind, content) VALUES (?, ?, ?)';
    this.#database.change(sql, leaseId, kind, JSON.stringify(content));
  }

  /** Oldest first. */
  of(leaseId: string): Report[] {
    const sql = 'SELECT kind, content FROM reports WHERE lease_id = ? ORDER BY sequence';
    return this.#database
      .rows<{ kind: Report['kind']; content: string }>(sql, leaseId)
      .map(({ kind, content }) => ({ kind, content: JSON.parse(content) as JsonObject }));
  }
}
