import { within } from '@tollgate/ports/internal';
import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import pDefer from 'p-defer';
import { DirectCalls } from '../call/direct.ts';
import type { SessionStore } from '../journal/session-store.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { withSession } from '../journal/with-session.ts';
import type { Call } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';

/** A claimed session, as one request has it. */
export interface SharedSession {
  readonly writer: SessionWriter;
  readonly calls: DirectCalls;
  /** How many events it had when the request came. */
  readonly askedAt: number;
  /** The open requests that the application knows of. */
  readonly told: Set<Call['request']>;
}

interface Terms {
  readonly maxParallel: number;
  /** Whether to outwait another holder. */
  readonly waits: boolean;
  /** Ends that wait, which would hold up a shutdown. */
  readonly draining: AbortController;
  /** This process's last claim, which may be about to end. */
  readonly after: SharedClaim | undefined;
}

export const abortedFirst = (): TollgateError =>
  new TollgateError('aborted', 'The call was aborted before it began.');

/** The claim that a process's direct calls in one session share. It ends with the last of them. */
export class SharedClaim {
  /** Settles once the claim has ended. */
  readonly closed: Promise<void>;
  readonly waits: boolean;
  /** Its last user has left, and it takes no more. */
  isIdle = false;
  readonly #opened = pDefer<SharedSession>();
  readonly #left = pDefer<undefined>();
  /** Resolves if another holder is found. */
  readonly #busy = pDefer<undefined>();
  readonly #peek: () => Promise<SessionState>;
  #held: SharedSession | undefined;
  #users = 0;

  constructor(store: SessionStore, sessionId: SessionId, given: Terms) {
    const { maxParallel, waits, after, draining } = given;
    this.waits = waits;
    this.#peek = () => store.peek(sessionId);
    const givesUp = (): boolean => this.isIdle || draining.signal.aborted;
    const terms = waits ? { givesUp, onBusy: this.#busy.resolve } : {};
    const hold = (): Promise<void> =>
      withSession(store, sessionId, terms, (writer) => this.#hold(writer, maxParallel));
    this.closed = after ? after.closed.then(hold, hold) : hold();
    this.closed.catch(this.#opened.reject);
  }

  /** Resolves once all that `work` has recorded is durable. */
  async use<Value>(
    signal: AbortSignal,
    work: (session: SharedSession) => Promise<Value>,
  ): Promise<Value> {
    this.#users++;
    let value: Value;
    try {
      const session = await within(this.#arrive(), { signal });
      if (!session || signal.aborted) throw abortedFirst();
      value = await work(session).catch(async (error: unknown) => {
        // A refusal may rest on another request's events, which a lost claim will never store.
        await session.writer.flush();
        throw error;
      });
      // The last to leave needs no commit of its own: the one that ends the claim stores the rest.
      if (this.#users > 1) await session.writer.flush();
    } catch (error) {
      await this.#leave().catch(() => undefined);
      throw error;
    }
    await this.#leave();
    return value;
  }

  /** Each request looks for itself: a reply that was given before it came is not its reply. */
  async #arrive(): Promise<SharedSession> {
    if (this.#held) return { ...this.#held, askedAt: this.#held.writer.state.length };
    const free = await Promise.race([this.#busy.promise, this.#opened.promise]);
    if (free) return free;
    const [{ length }, session] = await Promise.all([this.#peek(), this.#opened.promise]);
    return { ...session, askedAt: Math.min(length, session.askedAt) };
  }

  async #hold(writer: SessionWriter, maxParallel: number): Promise<void> {
    const { state } = writer;
    const calls = new DirectCalls(writer, maxParallel);
    const told = new Set([...state.direct].map(({ request }) => request));
    writer.stamp = undefined;
    writer.watch(() => calls.heedCancels());
    calls.heedCancels();
    this.#held = { writer, calls, askedAt: state.length, told };
    this.#opened.resolve(this.#held);
    await this.#left.promise;
  }

  async #leave(): Promise<void> {
    if (--this.#users > 0) return;
    this.isIdle = true;
    this.#left.resolve(undefined);
    await this.closed;
  }
}
