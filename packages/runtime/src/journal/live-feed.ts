import type { JournalRecord } from '@tollgate/ports';
import type { Delta, RuntimeEvent, SessionId } from '@tollgate/types';

/** A stored event with the record that ends its batch, or the `index`th delta after the run's event `after`. */
export type LiveItem =
  | { readonly event: RuntimeEvent; readonly sequence: number; readonly record?: JournalRecord }
  | { readonly delta: Delta; readonly after: string; readonly index: number };

type Listener = (item: LiveItem) => void;

/** Hands what this process's runs do to its followers, so that they need not read it back. */
export class LiveFeed {
  readonly #listeners = new Map<SessionId, Set<Listener>>();

  /** Returns the way to stop. */
  listen(sessionId: SessionId, listener: Listener): () => void {
    const listeners = this.#listeners.get(sessionId) ?? new Set();
    this.#listeners.set(sessionId, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(sessionId);
    };
  }

  publish(sessionId: SessionId, item: LiveItem): void {
    for (const listener of this.#listeners.get(sessionId) ?? []) listener(item);
  }
}
