import { dirname } from 'node:path';
import { removeAbandonedDrafts } from './backup/draft.ts';
import type { Database } from './database.ts';
import { storageFailure } from './failures.ts';
import { removeLeftovers } from './leftovers.ts';
import { removeOrphans } from './orphans.ts';

const MIN_PAUSE_MS = 60_000;
/** A large file is read for at most a twentieth of the time. */
const PAUSE_PER_PASS = 20;

/**
 * Removes what deleted sessions have left in the file. Automations delete sessions all the time, so
 * a pass starts at once for one deletion, and after a pause for all that follow.
 */
export class Scrubber {
  readonly #database: Database;
  readonly #beforeExit = (): void => void this.finish();
  /** It never rejects. */
  #pass: Promise<void> | undefined;
  #pause: NodeJS.Timeout | undefined;
  #isDue = false;

  constructor(database: Database) {
    this.#database = database;
  }

  afterDeletion(): void {
    this.#isDue = true;
    if (!this.#pass && !this.#pause) this.#startIfDue();
    else process.off('beforeExit', this.#beforeExit).once('beforeExit', this.#beforeExit);
  }

  /** Makes a whole pass, whoever has deleted what, and rejects if that cannot finish. */
  async now(): Promise<void> {
    while (this.#pass) await this.#pass;
    this.#database.assertOpen();
    await this.#start().catch((error: unknown) => {
      throw storageFailure(error, this.#database.path);
    });
  }

  /** Await it before the database closes. */
  async finish(): Promise<void> {
    await this.#pass;
    if (!this.#pass) this.#startIfDue();
    await this.#pass;
    clearTimeout(this.#pause);
  }

  #startIfDue(): void {
    this.#stopWaiting();
    if (this.#isDue) void this.#start();
  }

  #stopWaiting(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    process.off('beforeExit', this.#beforeExit);
  }

  #start(): Promise<void> {
    this.#stopWaiting();
    this.#isDue = false;
    const start = performance.now();
    const pass = this.#scrub();
    this.#pass = pass
      // The deletion stands. After a lock or a full disk, the pass is still due.
      .catch(() => void (this.#isDue = true))
      .then(() => {
        const pauseMs = Math.max(MIN_PAUSE_MS, PAUSE_PER_PASS * (performance.now() - start));
        this.#pause = setTimeout(() => this.#startIfDue(), pauseMs).unref();
        this.#pass = undefined;
      });
    return pass;
  }

  async #scrub(): Promise<void> {
    try {
      await removeAbandonedDrafts(dirname(this.#database.path));
      await removeOrphans(this.#database);
    } finally {
      await removeLeftovers(this.#database);
    }
  }
}
