import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import type { ConversationMessage } from '@tollgate/ports';

interface PageTerms {
  readonly limit: number;
  readonly maxBytes: number;
  readonly before?: number;
}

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

  /** The newest messages under `before` that fit in both limits, oldest first. */
  page(
    conversationId: string,
    { limit, maxBytes, before = Number.MAX_SAFE_INTEGER }: PageTerms,
  ): { messages: ConversationMessage[]; next?: number } {
    const rows = this.#database.rows<{ sequence: number; message: string }>(
      `SELECT sequence, message FROM messages JOIN (
         SELECT sequence, sum(bytes) OVER (ORDER BY sequence DESC) AS total FROM (
           SELECT sequence, octet_length(message) AS bytes FROM messages
           WHERE conversation_id = ? AND sequence < ? ORDER BY sequence DESC LIMIT ?
         )
       ) USING (sequence)
       WHERE total <= ? ORDER BY sequence`,
      ...[conversationId, before, limit, maxBytes],
    );
    const next = rows[0]?.sequence ?? before;
    const older = 'SELECT 1 FROM messages WHERE conversation_id = ? AND sequence < ? LIMIT 1';
    return {
      messages: rows.map(({ message }) => JSON.parse(message) as ConversationMessage),
      ...(this.#database.rows(older, conversationId, next).length > 0 && { next }),
    };
  }
}
