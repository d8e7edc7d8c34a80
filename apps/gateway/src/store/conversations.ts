import type { Message } from '@tollgate/types';
import type { Database } from './database.ts';

/** Message histories. A batch's key is kept for as long as its conversation. */
export class Conversations {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Call it in a transaction. False if the key has been seen, and the batch is ignored. */
  append(conversationId: string, key: string, messages: readonly Message[]): boolean {
    const database = this.#database;
    if (database.change('INSERT OR IGNORE INTO batches VALUES (?, ?)', conversationId, key) === 0)
      return false;
    const sql = 'INSERT INTO messages (conversation_id, message) VALUES (?, ?)';
    for (const message of messages) database.change(sql, conversationId, JSON.stringify(message));
    return true;
  }

  /** The newest messages, oldest first. */
  recent(conversationId: string, limit: number): Message[] {
    const sql =
      'SELECT message FROM messages WHERE conversation_id = ? ORDER BY sequence DESC LIMIT ?';
    const rows = this.#database.rows<{ message: string }>(sql, conversationId, limit);
    return rows.reverse().map(({ message }) => JSON.parse(message) as Message);
  }
}
