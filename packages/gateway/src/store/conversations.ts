import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import type { ConversationMessage } from '@tollgate/ports';

/** Message histories. A batch's key is kept for as long as its conversation. */
export class Conversations {
  readonly #database: SyncDatabase;
  readonly #now: () => number;

  constructor(database: SyncDatabase, now: () => number) {
    this.#database = database;
    this.#now = now;
  }

  /** Call it in a transaction. False if the key has been seen, and the batch is ignored. */
  append(conversationId: string, key: string, messages: readonly ConversationMessage[]): boolean {
    const database = this.#database;
    if (database.change('INSERT OR IGNORE INTO batches VALUES (?, ?)', conversationId, key) === 0)
      return false;
    database.change('REPLACE INTO conversations VALUES (?, ?)', conversationId, this.#now());
    const sql = 'INSERT INTO messages (conversation_id, message) VALUES (?, ?)';
    for (const message of messages) database.change(sql, conversationId, JSON.stringify(message));
    return true;
  }

  /** The newest messages that fit in both limits, oldest first. */
  recent(conversationId: string, limit: number, maxBytes: number): ConversationMessage[] {
    const rows = this.#database.rows<{ message: string }>(
      `SELECT message FROM messages JOIN (
         SELECT sequence, sum(bytes) OVER (ORDER BY sequence DESC) AS total FROM (
           SELECT sequence, octet_length(message) AS bytes FROM messages
           WHERE conversation_id = ? ORDER BY sequence DESC LIMIT ?
         )
       ) USING (sequence)
       WHERE total <= ? ORDER BY sequence`,
      conversationId,
      limit,
      maxBytes,
    );
    return rows.map(({ message }) => JSON.parse(message) as ConversationMessage);
  }
}
