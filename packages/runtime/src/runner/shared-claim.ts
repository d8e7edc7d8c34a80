import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import pDefer from 'p-defer';
import { clearSpentBlobs } from '../agent/media/saved.ts';
import type { DirectCalls } from '../call/direct.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { withSession } from '../journal/with-session.ts';
import { openTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';

/** A claimed session, as one request has it. */
export interface SharedSession {
  readonly writer: SessionWriter;
  readonly calls: DirectCalls;
  /** How many events it had when the request came. */
  readonly askedAt: number;
}

export const abortedFirst = (): TollgateError =>
  new TollgateError('aborted', 'The call was aborted before it began.');

/** The claim that a process's direct calls in one session share. It ends with the last of them. */
export class SharedClaim {
  /** Settles once the claim has ended. */
  readonly closed: Promise<void>;
  /** Once aborted, it takes no more users. */
  readonly idle = { aborted: false };
  readonly #opened = pDefer<SharedSession>();
  readonly #left = pDefer<undefined>();
  #seen: SessionState | undefined;
  #users = 0;

  /** With `waits`, it outwaits another holder. `after` is the end of this process's last claim. */
  constructor(
    store: SessionStore,
    sessionId: SessionId,
    calls: DirectCalls,
    waits: boolean,
    after?: Promise<void>,
  ) {
    const onBusy = async (): Promise<void> => void (this.#seen = await store.peek(sessionId));
    const terms = waits ? { waitsUntil: this.idle, onBusy } : {};
    const hold = (): Promise<void> =>
      withSession(store, sessionId, terms, (writer) => this.#hold(writer, calls));
    this.closed = after ? after.then(hold, hold) : hold();
    this.closed.catch(this.#opened.reject);
  }

  /** Resolves once all that `work` has recorded is durable. */
  async use<Value>(
    signal: AbortSignal,
    work: (session: SharedSession) => Promise<Value>,
  ): Promise<Value> {
    const askedAt = this.#seen?.length;
    this.#users++;
    let value: Value;
    try {
      const session = await new Promise<SharedSession>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(abortedFirst()));
        this.#opened.promise.then(resolve, reject);
      });
      value = await work({ ...session, askedAt: askedAt ?? session.askedAt });
      // The last to leave needs no commit of its own: the one that ends the claim stores the rest.
      if (this.#users > 1) await session.writer.flush();
    } catch (error) {
      await this.#leave().catch(() => undefined);
      throw error;
    }
    await this.#leave();
    return value;
  }

  async #hold(writer: SessionWriter, calls: DirectCalls): Promise<void> {
    const { state, store } = writer;
    const askedAt = (this.#seen ?? state).length;
    const withSecrets = state.endedWithSecrets;
    this.#seen = state;
    writer.stamp = undefined;
    writer.watch(() => calls.heedCancels(writer));
    calls.heedCancels(writer);
    this.#opened.resolve({ writer, calls, askedAt });
    await this.#left.promise;
    if (state.endedWithSecrets === withSecrets) return;
    await writer.flush();
    await clearSpentBlobs(store.blobs, state, openTurn(state)).catch(() => undefined);
  }

  async #leave(): Promise<void> {
    if (--this.#users > 0) return;
    this.idle.aborted = true;
    this.#left.resolve(undefined);
    await this.closed;
  }
}
