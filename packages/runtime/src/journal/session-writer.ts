import { isDeepStrictEqual } from 'node:util';
import type { Claim } from '@tollgate/ports';
import { conflict } from '@tollgate/ports/internal';
import type { InboxGuard } from '@tollgate/ports/internal';
import { deepFreeze } from '@tollgate/toolset/internal';
import type {
  EventId,
  InvocationId,
  RunId,
  RuntimeEvent,
  SessionId,
  SessionOrigin,
  TurnId,
} from '@tollgate/types';
import { EVENT_FORMAT } from '@tollgate/types/internal';
import type { EventBody } from '@tollgate/types/internal';
import pLimit from 'p-limit';
import { fold } from '../state/fold.ts';
import type { SessionState } from '../state/state.ts';
import { dueTimers } from '../state/timers.ts';
import { CommitQueue } from './commit-queue.ts';
import type { ClaimedSession, Listener } from './listener.ts';
import { takeState } from './session-cache.ts';
import type { VerifiedSession } from './session-cache.ts';
import { journalInvalid } from './session-store.ts';
import type { Providers, SessionStore } from './session-store.ts';
import { checkReadable, redactedEvent } from './storable.ts';

/** The ids that events are stamped with. */
export interface Stamp {
  readonly invocationId: InvocationId;
  readonly runId: RunId;
  readonly turnId: TurnId;
  readonly branch?: string;
}

/** What is kept of an event that the application has made itself. */
type Minted = Pick<RuntimeEvent, 'v' | 'id' | 'time'>;

/** Less than this is the clock's ordinary drift. */
const MIN_CLOCK_STEP_MS = 1000;

/** The one writer of a claimed session. It stamps events, reads the inbox and ends the claim. */
export class SessionWriter implements Providers, ClaimedSession {
  readonly store: SessionStore;
  readonly state: SessionState;
  readonly commits: CommitQueue;
  readonly now: () => number;
  readonly newId: () => string;
  /** Names this process, so that a later one can ask whether it is gone. */
  readonly holder: string;
  /** With none, its events belong to no turn. */
  stamp: Stamp | undefined;
  /** For a subagent's session: its parent's writer, whose inbox can stop a call here too. */
  above?: SessionWriter;
  readonly earlier: readonly RuntimeEvent[];
  listener: Listener | undefined;

  readonly #claim: Claim;
  readonly #clockOffset = Date.now() - performance.now();
  #onCaughtUp?: () => void;
  #lastTimer?: RuntimeEvent;
  /** Reading the inbox and releasing the claim take turns, so nothing is read after the release. */
  readonly #inTurn = pLimit(1);

  constructor(store: SessionStore, claim: Claim, session: VerifiedSession) {
    this.store = store;
    this.state = takeState(session);
    this.now = store.now;
    this.newId = store.newId;
    this.holder = claim.holder;
    this.stamp = this.state.turn?.lastEvent as Stamp | undefined;
    this.#claim = claim;
    this.commits = new CommitQueue(store, claim, session, this.state);
    this.earlier = session.events;
    this.listener = store.listenerFor?.(this);
  }

  /** That of the session at the top, which a subagent's from format 1 does not record. */
  get origin(): SessionOrigin | undefined {
    return this.above ? this.above.origin : this.state.origin;
  }

  record(body: EventBody, minted?: Minted): RuntimeEvent {
    if (this.commits.isReleased)
      throw new Error('Broken invariant: an event was recorded after its run.');
    checkReadable(body);
    const event = this.#stamped(body, minted);
    fold(this.state, event);
    this.commits.add(event);
    this.listener?.hear(event);
    return event;
  }

  /** Records the escalations and expiries that are due. Read the inbox first: it may have been in time. */
  heedClock(): void {
    if (this.commits.isDeciding) return;
    for (const event of dueTimers(this.state, this.now)) this.#lastTimer = this.record(event);
  }

  /** Resolves once all that has been recorded is durable. */
  flush(): Promise<void> {
    return this.commits.flush();
  }

  /** A session as it is now, unless its journal is refused. One that is written here or above is not read. */
  async peek(sessionId: SessionId): Promise<SessionState | undefined> {
    if (sessionId === this.state.sessionId) return this.state;
    return this.above ? this.above.peek(sessionId) : this.store.peekIfSound(sessionId);
  }

  /** Holds for as long as nothing is sent to this session, or to one above it. */
  guards(): InboxGuard[] {
    const { sessionId, inboxSequence } = this.state;
    return [{ sessionId, inboxSequence }, ...(this.above?.guards() ?? [])];
  }

  /**
   * Makes an event durable, unless an inbox has news, which is then read, or a total has no room for
   * what it charges. Then this gives false.
   */
  async commitUnlessNews(body: EventBody): Promise<boolean> {
    const guards = this.guards();
    const event = this.#stamped(body);
    const committed = await this.commits.wait({ event, guards });
    if (committed === true) this.listener?.hear(event);
    if (!committed) await this.#catchUpPast(guards);
    return committed === true;
  }

  /** From now on reads the inbox as entries arrive, and calls the listener after each reading. */
  watch(listener: () => void): void {
    this.#onCaughtUp = listener;
    // A fault in the inbox comes up again at the next reading, where someone can report it.
    this.#claim.watch(() => void this.catchUp().catch(() => undefined));
  }

  /** Moves this session's inbox, and those above it, into their journals. */
  async catchUp(): Promise<void> {
    await this.above?.catchUp();
    await this.#inTurn(async () => {
      const inbox = this.commits.isReleased ? [] : await this.#claim.inbox();
      const fresh = inbox.filter(({ sequence }) => sequence > this.state.inboxSequence);
      if (fresh.length === 0) return;
      const entries = await this.store
        .readEntries(this.state, fresh)
        .catch(async (error: unknown) => {
          await this.checkNotTakenOver();
          throw error;
        });
      // An intent may be stored already, and these have come after it. The state must take them in that order.
      while (this.commits.isDeciding) await this.flush();
      for (const entry of entries) this.record(entry);
    });
    this.#onCaughtUp?.();
  }

  /** The same, where a commit is due anyway: that can show that there is nothing to read. */
  async flushAndCatchUp(): Promise<void> {
    if (this.commits.isBusy && (await this.commits.wait({ guards: this.guards() })))
      return this.#onCaughtUp?.();
    return this.catchUp();
  }

  /** Repeats a pass that is not done for as long as news comes meanwhile, and gives where it stuck. */
  async untilQuiet(pass: () => Promise<boolean>): Promise<InboxGuard[] | undefined> {
    for (;;) {
      this.heedClock();
      const [guards, timer] = [this.guards(), this.#lastTimer];
      if (await pass()) return undefined;
      await this.catchUp();
      if (isDeepStrictEqual(guards, this.guards()) && timer === this.#lastTimer) return guards;
    }
  }

  /** Ends the claim, with a last event if given, unless an inbox has more to read. */
  release(body?: EventBody, guards?: readonly InboxGuard[]): Promise<boolean> {
    return this.#inTurn(async () => {
      const event = body && this.#stamped(body);
      return (await this.commits.wait({ event, guards, release: true })) === true;
    });
  }

  /** Ends the claim, if it has not ended, once the inbox has been moved into the journal. */
  async close(last?: EventBody): Promise<void> {
    try {
      while (!this.commits.isReleased) {
        const guards = this.guards();
        if (!(await this.release(last))) await this.#catchUpPast(guards);
      }
    } catch (error) {
      await this.abandon();
      throw error;
    }
  }

  /** Gives the claim up as a crash would, after any write in progress. One that cannot be runs out. */
  async abandon(): Promise<void> {
    await this.#inTurn(async () => {
      this.commits.isReleased = true;
      await this.flush().catch(() => undefined);
    });
    await this.#claim.abandon().catch(() => undefined);
  }

  /** Reads what made the store refuse a commit under these guards. There must be something. */
  async #catchUpPast(refused: readonly InboxGuard[]): Promise<void> {
    await this.catchUp();
    if (!isDeepStrictEqual(refused, this.guards())) return;
    await this.checkNotTakenOver();
    const message = 'An inbox entry was accepted, and has been removed.';
    throw journalInvalid(this.state.sessionId, { code: 'inbox_sequence_broken', message });
  }

  /** Throws if a newer holder has written. That empties the inbox, which would look like tampering. */
  async checkNotTakenOver(): Promise<void> {
    const { sessionId } = this.state;
    const { records } = await this.store.journal.read(sessionId, this.commits.tail?.sequence);
    await this.flush();
    if ((records.at(-1)?.sequence ?? 0) <= (this.commits.tail?.sequence ?? 0))
      return this.above?.checkNotTakenOver();
    const message = `Another run has taken session ${sessionId} over; resume it to go on.`;
    throw conflict('claim_lost', message);
  }

  /** Frozen, because callers are handed the same objects that the state is made of. */
  #stamped(body: EventBody, minted?: Minted): RuntimeEvent {
    const { now, newId } = this;
    const { v, id, time } = minted ?? { v: EVENT_FORMAT, id: newId() as EventId, time: now() };
    const { sessionId } = this.state;
    const { invocationId, runId, turnId, branch } = this.stamp ?? {};
    const envelope = { v, id, sessionId, invocationId, runId, turnId, branch, time };
    const event = { ...envelope, ...redactedEvent(body, this.store.redactor) } as RuntimeEvent;
    // An application's own clock has no monotonic twin to be compared with.
    const clockStepMs =
      now === Date.now ? Math.round(now() - performance.now() - this.#clockOffset) : 0;
    return deepFreeze(
      Math.abs(clockStepMs) < MIN_CLOCK_STEP_MS ? event : { ...event, clockStepMs },
    );
  }
}
