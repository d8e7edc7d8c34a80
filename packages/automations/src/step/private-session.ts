import { PortFailure } from '@tollgate/ports';
import type { Claim, Journal } from '@tollgate/ports';
import type { RuntimeEvent } from '@tollgate/types';

/** One attempt's handle on the journal. Nothing is kept of it once it has been closed and dropped. */
export interface PrivateSession {
  readonly journal: Journal;
  /** The store's failures, which say nothing about the step. */
  readonly faults: readonly unknown[];
  /** Blocks later writes, and waits for those in flight. */
  close(): Promise<void>;
}

const attemptEnded = (): PortFailure =>
  new PortFailure({
    kind: 'conflict',
    code: 'automation_attempt_ended',
    message: 'The attempt has ended, and its session takes no more writes.',
    commit: 'not_committed',
  });

/**
 * Opens a handle. An append is not over until `onCommit` is, so an action starts only once its
 * intent is in the run's journal too, and never after the run's own claim has been lost.
 */
export function openPrivateSession(
  shared: Journal,
  onCommit: (events: readonly RuntimeEvent[]) => Promise<void>,
): PrivateSession {
  const inFlight = new Set<Promise<unknown>>();
  const faults: unknown[] = [];
  let isClosed = false;

  async function write<Value>(work: () => Promise<Value>): Promise<Value> {
    if (isClosed) throw attemptEnded();
    const working = work();
    inFlight.add(working);
    return working.finally(() => inFlight.delete(working));
  }

  function noteFault(error: unknown): never {
    faults.push(error);
    throw error;
  }

  function guard(claim: Claim): Claim {
    return {
      epoch: claim.epoch,
      holder: claim.holder,
      append: (commit) =>
        write(async () => {
          if (!(await claim.append(commit))) return false;
          await onCommit(commit.records.map(({ body }) => JSON.parse(body) as RuntimeEvent));
          return true;
        }).catch(noteFault),
      inbox: () => claim.inbox().catch(noteFault),
      watch: (listener) => claim.watch(listener),
      deleteSession: () => write(() => claim.deleteSession()),
      abandon: () => claim.abandon(),
    };
  }

  async function close(): Promise<void> {
    isClosed = true;
    await Promise.allSettled(inFlight);
  }

  const journal: Journal = {
    signer: shared.signer,
    blobs: {
      put: (sessionId, key, bytes) => write(() => shared.blobs.put(sessionId, key, bytes)),
      get: (sessionId, key) => shared.blobs.get(sessionId, key).catch(noteFault),
      // The attempt's cleanup does these, in its own order.
      clear: async () => undefined,
      retain: async () => undefined,
    },
    read: (sessionId, after) => shared.read(sessionId, after).catch(noteFault),
    watch: (sessionId, listener) => shared.watch(sessionId, listener),
    claim: (sessionId, terms) => write(() => shared.claim(sessionId, terms)).then(guard, noteFault),
    send: (sessionId, record) => write(() => shared.send(sessionId, record)),
    bindKey: (key, sessionId) => write(() => shared.bindKey(key, sessionId)).catch(noteFault),
    list: (query) => shared.list(query),
    isGone: (holder) => shared.isGone(holder).catch(noteFault),
    close,
  };
  return { journal, faults, close };
}
