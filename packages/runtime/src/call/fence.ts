import type { Journal } from '@tollgate/ports';
import type { EventOf, LeaseId } from '@tollgate/types';
import { LRUCache } from 'lru-cache';

/** Past this the oldest is forgotten, and its wait begins again. */
const MAX_WATCHED_INTENTS = 10_000;

/**
 * The epoch fences appends, not actions: an old holder that is only frozen could still act. It
 * cannot once its process has ended, or its lease and then the tool's timeout have run out. Clocks
 * step and differ, so that wait is timed here, from when this process first found the intent.
 */
export class Fence {
  readonly #journal: Journal;
  readonly #firstSeen = new LRUCache<LeaseId, number>({ maxSize: MAX_WATCHED_INTENTS });

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Whether the holder that wrote an intent can no longer act on it. */
  async holds({ lease, timeoutMs }: EventOf<'call_started'>, holder: string): Promise<boolean> {
    const since = this.#firstSeen.get(lease.id) ?? performance.now();
    this.#firstSeen.set(lease.id, since, { size: 1 });
    const waitMs = lease.expiresAt - lease.grantedAt + timeoutMs;
    return performance.now() - since >= waitMs || this.#journal.isGone(holder);
  }
}
