import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';

const POLL_MS = 50;

interface Watcher {
  readonly sessionId: SessionId;
  readonly listener: (sequence: number) => void;
  seen: number;
}

/** Watches sessions for new records, from any process, with one poll. */
export class RecordWatch {
  readonly #database: Database;
  readonly #heads;
  readonly #watchers = new Set<Watcher>();
  #poll: NodeJS.Timeout | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.#heads = database.prepare<[sequence: number | null]>(
      `SELECT (SELECT max(sequence) FROM events WHERE session_id = value)
       FROM json_each(?) ORDER BY key`,
    );
  }

  /** The poll keeps the process alive, as whoever watches is waiting for something. */
  add(sessionId: SessionId, listener: Watcher['listener']): () => void {
    this.#database.assertOpen();
    const watcher = { sessionId, listener, seen: 0 };
    this.#watchers.add(watcher);
    this.#poll ??= setInterval(() => void this.#check(), POLL_MS);
    return () => {
      this.#watchers.delete(watcher);
      if (this.#watchers.size === 0) this.stop();
    };
  }

  stop(): void {
    this.#watchers.clear();
    clearInterval(this.#poll);
    this.#poll = undefined;
  }

  async #check(): Promise<void> {
    const watchers = [...this.#watchers];
    const ids = JSON.stringify(watchers.map(({ sessionId }) => sessionId));
    // A failed poll is made up for by the next.
    const heads = await this.#database.read(() => this.#heads.all(ids)).catch(() => []);
    for (const [index, watcher] of watchers.entries()) {
      const sequence = heads[index]?.[0] ?? 0;
      if (sequence <= watcher.seen || !this.#watchers.has(watcher)) continue;
      watcher.seen = sequence;
      watcher.listener(sequence);
    }
  }
}
