import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';
import { ownHolder } from './holder.ts';

const POLL_MS = 50;

/** One claim's interest in its inbox. */
export interface Watcher {
  readonly sessionId: SessionId;
  readonly listeners: (() => void)[];
  /** The last inbox sequence that the listeners know of. */
  seen: number;
}

/** The watches with a running poll, so that a sender need not be on the same journal object. */
const polling = new Set<InboxWatch>();

/** Tells this process's watchers of an entry at once. Other processes find it by polling. */
export function announce(path: string, sessionId: SessionId, sequence: number): void {
  for (const watch of polling) watch.notice(path, sessionId, sequence);
}

/** Watches the inboxes of all of a journal's claims with one poll. */
export class InboxWatch {
  readonly #database: Database;
  readonly #arrivals;
  readonly #byEpoch = new Map<number, Watcher>();
  #poll: NodeJS.Timeout | undefined;

  constructor(database: Database) {
    this.#database = database;
    // CROSS JOIN fixes the order, so that the cost follows the claims, not all unread entries.
    this.#arrivals = database.prepare<[epoch: number, sequence: number]>(
      `SELECT epoch, max(sequence) FROM claims CROSS JOIN inbox USING (session_id)
       WHERE holder = ? GROUP BY epoch`,
    );
  }

  add(epoch: number, watcher: Watcher): void {
    this.#byEpoch.set(epoch, watcher);
    this.#poll ??= setInterval(() => void this.#check(), POLL_MS).unref();
    polling.add(this);
  }

  remove(epoch: number): void {
    this.#byEpoch.delete(epoch);
  }

  stop(): void {
    this.#byEpoch.clear();
    clearInterval(this.#poll);
    this.#poll = undefined;
    polling.delete(this);
  }

  notice(path: string, sessionId: SessionId, sequence: number): void {
    if (path !== this.#database.path) return;
    for (const watcher of this.#byEpoch.values()) {
      if (watcher.sessionId === sessionId) tell(watcher, sequence);
    }
  }

  async #check(): Promise<void> {
    if (this.#byEpoch.size === 0) {
      this.stop();
      return;
    }
    // A failed poll is made up for by the next, and guards keep commits safe meanwhile.
    const arrivals = await this.#database
      .read(() => this.#arrivals.all(ownHolder()))
      .catch(() => []);
    for (const [epoch, sequence] of arrivals) {
      const watcher = this.#byEpoch.get(epoch);
      if (watcher) tell(watcher, sequence);
    }
  }
}

function tell(watcher: Watcher, sequence: number): void {
  if (sequence <= watcher.seen) return;
  watcher.seen = sequence;
  // On their own stack, so that a listener's error is never taken for the sender's.
  for (const listener of watcher.listeners) queueMicrotask(listener);
}
