import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { PortFailure } from '@tollgate/ports';
import type { Claim, Commit, InboxGuard, JournalRecord, SessionStatus } from '@tollgate/ports';
import { deepFreeze } from '@tollgate/toolset/internal';
import { EVENT_FORMAT } from '@tollgate/types/internal';
import type { EventId, InvocationId, RunId, RuntimeEvent, TurnId } from '@tollgate/types';
import type { EventBody, InboxEntry } from '@tollgate/types/internal';
import { sealCommit } from '../proof/chain.ts';
import { isDue } from '../state/due.ts';
import { fold } from '../state/fold.ts';
import { isFinal, present } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { checkReadable } from './readable.ts';
import { redactedEvent } from './redact-event.ts';
import type { LoadedSession, SessionStore } from './session-store.ts';

/** Time and ids, which are injected so that a run can be repeated exactly. */
export interface Providers {
  readonly now: () => number;
  readonly newId: () => string;
}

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

/** Someone who waits for a commit, and what they add to it on a condition. */
interface Waiter {
  readonly event?: RuntimeEvent;
  readonly guards?: readonly InboxGuard[];
  readonly release?: boolean;
  readonly resolve: (committed: boolean) => void;
  readonly reject: (error: unknown) => void;
}

const hasTerms = ({ guards, release }: Waiter): boolean => guards !== undefined || release === true;

export function sameGuards(
  left: readonly InboxGuard[] = [],
  right: readonly InboxGuard[] = [],
): boolean {
  return (
    left.length === right.length &&
    left.every((guard, index) => guard.inboxSequence === right[index]?.inboxSequence)
  );
}

function statusOf(state: SessionState, last: RuntimeEvent | undefined): SessionStatus {
  const ending = last?.type === 'run_ended' ? last.ending : state.turn?.ended?.ending;
  const hasRequests = state.doubts.size > 0 || state.step.some(({ request }) => request);
  if (ending?.status === 'waiting' || hasRequests) return 'waiting';
  return !state.turn || isFinal(ending) ? 'idle' : 'active';
}

/**
 * The one writer of a claimed session.
 *
 * An ordinary event advances the state at once and is written promptly, sharing a commit with
 * whatever else is ready. An event that the inbox can veto advances the state only once it is
 * durable. After a failed write nothing more is written, since the state is then ahead of the disk.
 */
export class SessionWriter {
  readonly state: SessionState;
  readonly claim: Claim;
  /** The events that this writer has made durable, in order. */
  readonly durable: RuntimeEvent[] = [];
  stamp: Stamp;
  onDurable?: (event: RuntimeEvent) => void;

  readonly #store: SessionStore;
  readonly #providers: Providers;
  readonly #clockOffset = Date.now() - performance.now();
  #tail: JournalRecord | undefined;
  #queued: RuntimeEvent[] = [];
  #waiters: Waiter[] = [];
  #isPumping = false;
  #isReleased = false;
  #failure?: { readonly error: unknown };
  /** Reading the inbox and releasing the claim take turns, so nothing is read after the release. */
  #inboxTurn: Promise<unknown> = Promise.resolve();

  constructor(
    store: SessionStore,
    claim: Claim,
    { state, tail }: LoadedSession,
    providers: Providers,
  ) {
    this.#store = store;
    this.#providers = providers;
    this.#tail = tail;
    this.claim = claim;
    this.state = state;
    const { invocationId, runId, turnId, branch } = state.lastEvent ?? unattached(providers);
    this.stamp = { invocationId, runId, turnId, branch };
  }

  /** The events that were recorded and, since a write failed, are not known to be stored. */
  get lost(): readonly RuntimeEvent[] {
    return this.#failure ? this.#queued : [];
  }

  record(body: EventBody, minted?: Minted): RuntimeEvent {
    if (this.#isReleased) throw new Error('Broken invariant: an event was recorded after its run.');
    checkReadable(body);
    const event = this.#stamped(body, minted);
    fold(this.state, event);
    this.#queued.push(event);
    void this.#pump();
    return event;
  }

  /** Resolves once all that has been recorded is durable. */
  async flush(): Promise<void> {
    if (this.#isPumping || this.#failure) await this.#wait({});
  }

  /** Flushes, and is true if that commit showed that these inboxes have been sent nothing more. */
  async flushAndCheck(guards: readonly InboxGuard[]): Promise<boolean> {
    return (this.#isPumping || this.#failure !== undefined) && this.#wait({ guards });
  }

  /** Makes an event durable, unless one of these inboxes has been sent more. */
  commitUnless(body: EventBody, guards: readonly InboxGuard[]): Promise<boolean> {
    return this.#wait({ event: this.#stamped(body), guards });
  }

  /** Ends the claim, with a last event if given, unless an inbox has more to read. */
  release(body?: EventBody, guards?: readonly InboxGuard[]): Promise<boolean> {
    return this.#inTurn(() =>
      this.#wait({ event: body && this.#stamped(body), guards, release: true }),
    );
  }

  /** Moves the inbox into the journal. */
  drain(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#isReleased) return;
      const inbox = await this.claim.inbox();
      const fresh = inbox.filter(({ sequence }) => sequence > this.state.inboxSequence);
      if (fresh.length === 0) return;
      const entries = await this.#store
        .readEntries(this.state, fresh)
        .catch(async (error: unknown) => {
          await this.checkNotTakenOver();
          throw error;
        });
      this.take(entries);
    });
  }

  /** A newer holder empties the inbox, which to this one looks like tampering. It is not. */
  async checkNotTakenOver(): Promise<void> {
    const { sessionId } = this.state;
    const { records } = await this.#store.journal.read(sessionId, this.#tail?.sequence);
    await this.flush();
    if ((records.at(-1)?.sequence ?? 0) <= (this.#tail?.sequence ?? 0)) return;
    const message = `Another run has taken session ${sessionId} over; resume it to go on.`;
    throw new PortFailure({
      kind: 'conflict',
      code: 'claim_lost',
      message,
      commit: 'not_committed',
    });
  }

  /** Records inbox entries that have been verified. */
  take(entries: readonly InboxEntry[]): void {
    for (const entry of entries) this.record(entry);
  }

  /** Gives the claim up as a crash would, after any write in progress. */
  async abandon(): Promise<void> {
    await this.#inTurn(async () => {
      this.#isReleased = true;
      await this.flush().catch(() => undefined);
    });
    await this.claim.abandon();
  }

  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#inboxTurn.then(work);
    this.#inboxTurn = done.catch(() => undefined);
    return done;
  }

  /** Frozen, because callers are handed the same objects that the state is made of. */
  #stamped(body: EventBody, minted?: Minted): RuntimeEvent {
    const { now, newId } = this.#providers;
    const { v, id, time } = minted ?? { v: EVENT_FORMAT, id: newId() as EventId, time: now() };
    const { sessionId } = this.state;
    const { invocationId, runId, turnId, branch } = this.stamp;
    const content = redactedEvent(body, this.#store.redactor);
    const event = { v, id, sessionId, invocationId, runId, turnId, branch, time, ...content };
    // An application's own clock has no monotonic twin to be compared with.
    const clockStepMs =
      now === Date.now ? Math.round(now() - performance.now() - this.#clockOffset) : 0;
    return deepFreeze(
      Math.abs(clockStepMs) < MIN_CLOCK_STEP_MS ? event : { ...event, clockStepMs },
    );
  }

  #wait(terms: Omit<Waiter, 'resolve' | 'reject'>): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#waiters.push({ ...terms, resolve, reject });
      void this.#pump();
    });
  }

  async #pump(): Promise<void> {
    if (this.#isPumping) return;
    this.#isPumping = true;
    while (!this.#failure && this.#queued.length + this.#waiters.length > 0) {
      // Lets a response, and the intents of all its calls, gather into one commit.
      await nextLoopTurn();
      try {
        await this.#commitBatch();
      } catch (error) {
        this.#failure = { error };
      }
    }
    this.#isPumping = false;
    for (const waiter of this.#waiters.splice(0)) waiter.reject(this.#failure?.error);
  }

  /** Takes the waiters that stand or fall together. The rest stay for the next commit. */
  async #commitBatch(): Promise<void> {
    const { guards, release } = this.#waiters.find(hasTerms) ?? {};
    const joins = (waiter: Waiter): boolean =>
      !hasTerms(waiter) || (waiter.release === release && sameGuards(waiter.guards, guards));
    const batch = new Set(this.#waiters.filter(joins));
    const conditional = [...batch].map(({ event }) => event).filter((event) => event !== undefined);
    const ordinary = [...this.#queued];
    const inboxRead = this.state.inboxSequence;

    const committed = await this.#append([...ordinary, ...conditional], {
      inboxRead,
      guards,
      release,
    });
    if (committed) for (const event of conditional) fold(this.state, event);
    else await this.#append(ordinary, { inboxRead });
    this.#isReleased ||= committed && release === true;

    this.#queued = this.#queued.slice(ordinary.length);
    this.#waiters = this.#waiters.filter((waiter) => !batch.has(waiter));
    for (const waiter of batch) waiter.resolve(committed);
  }

  async #append(
    events: readonly RuntimeEvent[],
    terms: Pick<Commit, 'inboxRead' | 'guards' | 'release'>,
  ): Promise<boolean> {
    // With nothing to write the store is not asked, so no guard is known to hold.
    if (events.length === 0 && !terms.release) return terms.guards === undefined;
    const last = events.at(-1) ?? this.state.lastEvent;
    const status = statusOf(this.state, last);
    const due = isDue(this.state, last?.type === 'run_ended' ? last.ending : undefined);
    const records = await sealCommit(
      this.#store.journal.signer,
      this.state.sessionId,
      this.#tail,
      events,
    );
    if (!(await this.claim.append({ records, status, due, time: last?.time ?? 0, ...terms })))
      return false;
    this.#tail = records.at(-1) ?? this.#tail;
    for (const [index, event] of events.entries()) {
      const record = present(records[index], 'record');
      this.#store.live.publish(this.state.sessionId, { event, record });
      this.durable.push(event);
      this.onDurable?.(event);
    }
    return true;
  }
}

/** A message can reach a session before its first turn. Its event then belongs to no real run. */
function unattached({ newId }: Providers): Stamp {
  const id = newId();
  return { invocationId: id as InvocationId, runId: id as RunId, turnId: id as TurnId };
}

/** Claims and loads a session. The unread inbox is the caller's to take. */
export async function openWriter(
  store: SessionStore,
  sessionId: SessionState['sessionId'],
  providers: Providers,
  options?: { readonly brief: boolean },
): Promise<{ readonly writer: SessionWriter; readonly unread: readonly InboxEntry[] }> {
  const claim = await store.claim(sessionId, options);
  try {
    const loaded = await store.load(sessionId);
    return { writer: new SessionWriter(store, claim, loaded, providers), unread: loaded.unread };
  } catch (error) {
    await claim.abandon();
    throw error;
  }
}
