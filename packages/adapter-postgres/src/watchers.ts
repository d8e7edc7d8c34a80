import type { SessionId } from '@tollgate/types';
import type { Reader } from './reader.ts';

/** Notices are lost while a connection is down. The poll makes up for those. */
const POLL_MS = 1000;

type Stream = 'records' | 'inbox';

interface Watcher {
  readonly stream: Stream;
  readonly listener: (sequence: number) => void;
  /** The last sequence that it has heard of. */
  seen: number;
}

/** Says that a session's records or inbox have reached a sequence. */
export const noticeOf = (stream: Stream, sequence: number, sessionId: SessionId): string =>
  `${stream} ${sequence} ${sessionId}`;

/** Those in this process who wait for a session's records or inbox to grow. */
export class Watchers {
  readonly #reader: Reader;
  readonly #bySession = new Map<SessionId, Set<Watcher>>();
  readonly #poll = setInterval(() => void this.#catchUp(), POLL_MS).unref();
  #recordWatchers = 0;
  #isCatchingUp = false;

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  /** Returns the way to stop. Whoever watches records is waiting, and keeps the process alive. */
  add(sessionId: SessionId, watcher: Watcher): () => void {
    const watchers = this.#bySession.get(sessionId) ?? new Set();
    this.#bySession.set(sessionId, watchers.add(watcher));
    if (watcher.stream === 'records' && this.#recordWatchers++ === 0) this.#poll.ref();
    return () => {
      if (!watchers.delete(watcher)) return;
      if (watchers.size === 0) this.#bySession.delete(sessionId);
      if (watcher.stream === 'records' && --this.#recordWatchers === 0) this.#poll.unref();
    };
  }

  /** Any role may notify on a channel, so a notice is only a hint, and may be nonsense. */
  hear(notice: string): void {
    const [, stream, sequence, sessionId] = /^(records|inbox) (\d+) (.+)$/su.exec(notice) ?? [];
    if (sessionId) this.#tell(sessionId as SessionId, stream as Stream, Number(sequence));
  }

  stop(): void {
    clearInterval(this.#poll);
    this.#bySession.clear();
  }

  #tell(sessionId: SessionId, stream: Stream, sequence: number): void {
    for (const watcher of this.#bySession.get(sessionId) ?? []) {
      if (watcher.stream !== stream || sequence <= watcher.seen) continue;
      watcher.seen = sequence;
      watcher.listener(sequence);
    }
  }

  async #catchUp(): Promise<void> {
    if (this.#isCatchingUp || this.#bySession.size === 0) return;
    this.#isCatchingUp = true;
    const seenBefore = new Map<Watcher, number>();
    for (const watchers of this.#bySession.values())
      for (const watcher of watchers) seenBefore.set(watcher, watcher.seen);
    const heads = await this.#reader.heads([...this.#bySession.keys()]).catch(() => []);
    this.#isCatchingUp = false;
    for (const head of heads) {
      const { sessionId, records, inbox } = head;
      // A true notice follows its commit. One that is ahead of the tables must not hide later ones.
      for (const watcher of this.#bySession.get(sessionId) ?? [])
        if ((seenBefore.get(watcher) ?? 0) > head[watcher.stream]) watcher.seen = 0;
      this.#tell(sessionId, 'records', records);
      this.#tell(sessionId, 'inbox', inbox);
    }
  }
}
