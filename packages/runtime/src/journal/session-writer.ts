import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type {
  Charge,
  Claim,
  Commit,
  Exceeded,
  JournalRecord,
  SessionStatus,
  TotalWindow,
} from '@tollgate/ports';
import { conflict } from '@tollgate/ports/internal';
import type { InboxGuard } from '@tollgate/ports/internal';
import { deepFreeze } from '@tollgate/toolset/internal';
import type {
  EventId,
  InvocationId,
  RunId,
  RuntimeEvent,
  SessionOrigin,
  TurnId,
} from '@tollgate/types';
import { EVENT_FORMAT } from '@tollgate/types/internal';
import type { EventBody } from '@tollgate/types/internal';
import pLimit from 'p-limit';
import { sealCommit } from '../chain/seal.ts';
import { isDirect, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { chargesOf } from '../state/charges.ts';
import { dueCalls, isDue } from '../state/due.ts';
import { fold } from '../state/fold.ts';
import { isFinal } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { extended, takeState } from './session-cache.ts';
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

/** Someone who waits for a commit, and what they add to it on a condition. */
interface Waiter {
  readonly event?: RuntimeEvent;
  readonly guards?: readonly InboxGuard[];
  readonly release?: boolean;
  readonly resolve: (committed: boolean | Exceeded) => void;
  readonly reject: (error: unknown) => void;
}

const hasTerms = ({ guards, release }: Waiter): boolean => guards !== undefined || release === true;

const chargesIn = (event?: RuntimeEvent): Charge[] =>
  event?.type === 'call_started' ? chargesOf(event) : [];

function statusOf(state: SessionState, last: RuntimeEvent | undefined): SessionStatus {
  const { turn, doubts, step, direct } = state;
  const ending = last?.type === 'run_ended' ? last.ending : turn?.ended?.ending;
  const isAsked = (call: Call): boolean =>
    call.request !== undefined ||
    (isDirect(call) && call.phase === 'pending' && call.answers.length > 0);
  if (ending?.status === 'waiting' || doubts.size > 0 || [...step, ...direct].some(isAsked))
    return 'waiting';
  return (!turn || isFinal(ending)) && direct.size === 0 ? 'idle' : 'active';
}

/**
 * The one writer of a claimed session.
 *
 * An ordinary event advances the state at once and is written promptly, sharing a commit with
 * whatever else is ready. An event that the inbox can veto advances the state only once it is
 * durable. After a failed write nothing more is written, since the state is then ahead of the disk.
 */
export class SessionWriter implements Providers {
  readonly store: SessionStore;
  readonly state: SessionState;
  readonly now: () => number;
  readonly newId: () => string;
  /** Names this process, so that a later one can ask whether it is gone. */
  readonly holder: string;
  /** The events that this writer has made durable, in order. */
  readonly durable: RuntimeEvent[] = [];
  /** With none, its events belong to no turn. */
  stamp: Stamp | undefined;
  /** For a subagent's session: its parent's writer, whose inbox can stop a call here too. */
  above?: SessionWriter;
  onDurable?: (event: RuntimeEvent) => void;

  readonly #claim: Claim;
  readonly #opened: VerifiedSession;
  #tail: JournalRecord | undefined;
  #characters = 0;
  /** How many of the state's changes to totals are stored. */
  #chargeChanges: number;
  readonly #clockOffset = Date.now() - performance.now();
  #queued: RuntimeEvent[] = [];
  #waiters: Waiter[] = [];
  #isPumping = false;
  #isReleased = false;
  #failure?: { readonly error: unknown };
  #onCaughtUp?: () => void;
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
    this.#opened = session;
    this.#tail = session.tail;
    this.#chargeChanges = this.state.chargeChanges.length;
  }

  /** The events that were recorded and, since a write failed, are not known to be stored. */
  get lost(): readonly RuntimeEvent[] {
    return this.#failure ? this.#queued : [];
  }

  get isReleased(): boolean {
    return this.#isReleased;
  }

  /** That of the session at the top, which a subagent's from format 1 does not record. */
  get origin(): SessionOrigin | undefined {
    return this.above ? this.above.origin : this.state.origin;
  }

  /** How many first intents are on their way to the disk, and so are not in the state yet. */
  get starting(): number {
    return this.#waiters.filter(
      ({ event }) => event?.type === 'call_started' && event.attempt === 0,
    ).length;
  }

  record(body: EventBody, minted?: Minted): RuntimeEvent {
    if (this.#isReleased) throw new Error('Broken invariant: an event was recorded after its run.');
    checkReadable(body);
    const event = this.#stamped(body, minted);
    fold(this.state, event);
    this.#queued.push(event);
    // However long the gate takes, a direct call and the gate's word on it share a commit.
    if (event.type !== 'call_opened' && event.type !== 'attributes_set') void this.#pump();
    return event;
  }

  /** Resolves once all that has been recorded is durable. */
  async flush(): Promise<void> {
    if (this.#queued.length > 0 || this.#isPumping || this.#failure) await this.#wait({});
  }

  /** Reads totals at a moment when the store has heard of every charge that this session has freed. */
  async readTotals(windows: readonly TotalWindow[], except?: string): Promise<readonly bigint[]> {
    for (;;) {
      const changes = this.state.chargeChanges.length;
      if (changes > this.#chargeChanges) await this.flush();
      const sums = await this.store.journal.totals.sums(windows, except);
      if (changes === this.state.chargeChanges.length) return sums;
    }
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
    const committed = await this.#wait({ event: this.#stamped(body), guards });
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
      const inbox = this.#isReleased ? [] : await this.#claim.inbox();
      const fresh = inbox.filter(({ sequence }) => sequence > this.state.inboxSequence);
      if (fresh.length === 0) return;
      const entries = await this.store
        .readEntries(this.state, fresh)
        .catch(async (error: unknown) => {
          await this.checkNotTakenOver();
          throw error;
        });
      for (const entry of entries) this.record(entry);
    });
    this.#onCaughtUp?.();
  }

  /** The same, where a commit is due anyway: that can show that there is nothing to read. */
  async flushAndCatchUp(): Promise<void> {
    const hasWrites = this.#isPumping || this.#failure !== undefined;
    if (hasWrites && (await this.#wait({ guards: this.guards() }))) return this.#onCaughtUp?.();
    return this.catchUp();
  }

  /** Repeats a pass that is not done for as long as news comes meanwhile, and gives where it stuck. */
  async untilQuiet(pass: () => Promise<boolean>): Promise<InboxGuard[] | undefined> {
    for (;;) {
      const guards = this.guards();
      if (await pass()) return undefined;
      await this.catchUp();
      if (isDeepStrictEqual(guards, this.guards())) return guards;
    }
  }

  /** Ends the claim, with a last event if given, unless an inbox has more to read. */
  release(body?: EventBody, guards?: readonly InboxGuard[]): Promise<boolean> {
    return this.#inTurn(async () => {
      const event = body && this.#stamped(body);
      return (await this.#wait({ event, guards, release: true })) === true;
    });
  }

  /** Ends the claim, if it has not ended, once the inbox has been moved into the journal. */
  async close(last?: EventBody): Promise<void> {
    try {
      while (!this.#isReleased) {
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
      this.#isReleased = true;
      await this.flush().catch(() => undefined);
    });
    await this.#claim.abandon().catch(() => undefined);
  }

  /** Leaves what has been written to the cache, and the state to the next writer. */
  handBack(): void {
    const session = extended(this.#opened, this.durable, this.#tail, this.#characters);
    if (this.#failure || !session.tail) return;
    session.spare = this.state;
    this.store.cache.set(session.sessionId, session);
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
    const { records } = await this.store.journal.read(sessionId, this.#tail?.sequence);
    await this.flush();
    if ((records.at(-1)?.sequence ?? 0) <= (this.#tail?.sequence ?? 0))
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

  #wait(terms: Omit<Waiter, 'resolve' | 'reject'>): Promise<boolean | Exceeded> {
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
      !hasTerms(waiter) || (waiter.release === release && isDeepStrictEqual(waiter.guards, guards));
    const batch = new Set(this.#waiters.filter(joins));
    const conditional = [...batch].map(({ event }) => event).filter((event) => event !== undefined);
    const ordinary = [...this.#queued];
    const inboxRead = this.state.inboxSequence;
    const revised = this.state.chargeChanges.slice(this.#chargeChanges);
    const charges = [...revised, ...conditional.flatMap(chargesIn)];

    const terms = { inboxRead, guards, release, charges };
    const committed = await this.#append([...ordinary, ...conditional], terms);
    if (typeof committed === 'object') return this.#commitWithout(committed);
    if (committed) for (const event of conditional) fold(this.state, event);
    else await this.#append(ordinary, { inboxRead, charges: revised });
    this.#chargeChanges += revised.length;
    this.#isReleased ||= committed && release === true;

    this.#queued = this.#queued.slice(ordinary.length);
    this.#waiters = this.#waiters.filter((waiter) => !batch.has(waiter));
    for (const waiter of batch) waiter.resolve(committed);
  }

  /**
   * Only the intent that had no room falls. It hears of that once the rest of its batch is stored,
   * since it was they who filled the total that it will read again.
   */
  async #commitWithout(refusal: Exceeded): Promise<void> {
    const isRefused = ({ event }: Waiter): boolean =>
      chargesIn(event).some(
        ({ idempotencyKey }) => idempotencyKey === refusal.exceeded.idempotencyKey,
      );
    const refused = present(this.#waiters.find(isRefused), 'intent with that charge');
    this.#waiters = this.#waiters.filter((waiter) => waiter !== refused);
    await this.#commitBatch().finally(() => refused.resolve(refusal));
  }

  async #append(
    events: readonly RuntimeEvent[],
    terms: Pick<Commit, 'inboxRead' | 'guards' | 'release' | 'charges'>,
  ): Promise<boolean | Exceeded> {
    // With nothing to write the store is not asked, so no guard is known to hold.
    if (events.length === 0 && !terms.release) return terms.guards === undefined;
    const last = events.at(-1) ?? this.state.lastEvent;
    const status = statusOf(this.state, last);
    const ending = last?.type === 'run_ended' ? last.ending : undefined;
    // A guarded event is not in the state yet, and more is to follow it.
    const isMidway = terms.guards !== undefined && !terms.release;
    const due = isMidway || isDue(this.state, ending) || dueCalls(this.state).length > 0;
    const { sessionId } = this.state;
    const records = await sealCommit(this.store.journal.signer, sessionId, this.#tail, events);
    const stored = await this.#claim.append({
      records,
      status,
      due,
      time: last?.time ?? 0,
      // If this is lost, a result is only given once more.
      mayBeLost: this.durable.length > 0 && events.every(({ type }) => type === 'call_replied'),
      ...terms,
    });
    if (stored !== true) return stored;
    for (const [index, event] of events.entries()) {
      const record = present(records[index], 'record');
      this.#tail = record;
      this.#characters += record.body.length;
      this.durable.push(event);
      this.store.live.emit(`in ${sessionId}`, { event, sequence: record.sequence, record });
      this.onDurable?.(event);
    }
    return true;
  }
}
