import type { Database } from './database.ts';

const INTERVAL_MS = 60_000;

/** A rewrite blocks this process and every writer. That must stay far below the life of a claim. */
const MAX_BYTES = 64 * 1024 * 1024;

/**
 * When SQLite moves a row between pages, it can leave a copy that `secure_delete` never sees. Only
 * writing the file anew removes those. Automations delete sessions all the time, so this is done at
 * once for one deletion, and after an interval for all that follow within it.
 */
export class Rewrites {
  readonly #database: Database;
  readonly #usedBytes;
  #pause: NodeJS.Timeout | undefined;
  #isDue = false;

  constructor(database: Database) {
    this.#database = database;
    this.#usedBytes = database.prepare<[number]>(
      `SELECT (page_count - freelist_count) * page_size
       FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
    );
  }

  afterDeletion(): void {
    this.#isDue = true;
    if (!this.#pause) this.#rewriteIfDue();
  }

  /** Call it before the database closes. */
  finish(): void {
    this.#rewriteIfDue();
    clearTimeout(this.#pause);
  }

  #rewriteIfDue(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    if (!this.#isDue) return;
    this.#pause = setTimeout(() => this.#rewriteIfDue(), INTERVAL_MS).unref();
    try {
      const isSmall = (this.#usedBytes.get()?.[0] ?? 0) <= MAX_BYTES;
      this.#isDue = isSmall && !this.#database.rewrite();
    } catch {
      // The deletion stands. After a lock or a full disk, the rewrite is still due.
    }
  }
}
