import type { Journal } from '@tollgate/ports';
import type { CallId, EventOf, LeaseId } from '@tollgate/types';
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
  /** The handlers that this process has given up on, and that have not ended. */
  readonly #overdue = new Set<{ readonly callId: CallId }>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** A handler that is known to be running here can act, however long it has been. */
  watch(callId: CallId, ended: Promise<unknown>): void {
    const handler = { callId };
    const forget = (): unknown => this.#overdue.delete(handler);
    this.#overdue.add(handler);
    ended.then(forget, forget);
  }

  /** Whether the holder that wrote an intent can no longer act on it. */
  async holds(intent: EventOf<'call_started'>, holder: string): Promise<boolean> {
    const { callId, lease, timeoutMs } = intent;
    if ([...this.#overdue].some((handler) => handler.callId === callId)) return false;
    const since = this.#firstSeen.get(lease.id) ?? performance.now();
    this.#firstSeen.set(lease.id, since, { size: 1 });
    const waitMs = lease.expiresAt - lease.grantedAt + timeoutMs;
    return performance.now() - since >= waitMs || this.#journal.isGone(holder);
  }
}
