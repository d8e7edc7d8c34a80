import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';

/** Which session each call's key belongs to. The caller supplies the transaction. */
export class CallKeys {
  readonly #sql;

  constructor(database: Database) {
    this.#sql = {
      find: database.prepare<[SessionId | null]>('SELECT session_id FROM call_keys WHERE key = ?'),
      add: database.prepare('INSERT INTO call_keys VALUES (?, ?)'),
      spend: database.prepare('UPDATE call_keys SET session_id = NULL WHERE session_id = ?'),
    };
  }

  bind(key: string, sessionId: SessionId): SessionId | undefined {
    const row = this.#sql.find.get(key);
    if (row) return row[0] ?? undefined;
    this.#sql.add.run(key, sessionId);
    return sessionId;
  }

  spend(sessionId: SessionId): void {
    this.#sql.spend.run(sessionId);
  }
}
