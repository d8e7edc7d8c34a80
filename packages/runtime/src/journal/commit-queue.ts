import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Charge, Claim, Commit, Exceeded, JournalRecord } from '@tollgate/ports';
import type { SessionStatus, TotalWindow } from '@tollgate/ports';
import type { InboxGuard } from '@tollgate/ports/internal';
import type { RuntimeEvent } from '@tollgate/types';
import { sealCommit } from '../chain/seal.ts';
import { acts, isDirect, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { chargesOf } from '../state/charges.ts';
import { dueCalls, isDue } from '../state/due.ts';
import { fold } from '../state/fold.ts';
import { isFinal } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { dueAtOf } from '../state/timers.ts';
import { appendAgain } from './append-again.ts';
import { isUnwritable } from './outage.ts';
import { extended } from './session-cache.ts';
import type { VerifiedSession } from './session-cache.ts';
import type { SessionStore } from './session-store.ts';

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

const beginsWork = ({ type }: RuntimeEvent): boolean =>
  type === 'call_started' || type === 'run_started';

/** How a store is to see a session once `last` is stored. */
export function statusOf(state: SessionState, last = state.lastEvent): SessionStatus {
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
 * Gathers a claimed session's events into signed commits, with what they do to totals.
 *
 * An ordinary event has advanced the state already and is written promptly, sharing a commit with
 * whatever else is ready. An event that an inbox or a total can veto advances the state only once it
 * is durable. After a failed write nothing more is written, since the state is then ahead of the disk.
 * But a write is tried again for as long as giving up would lose what became of an action.
 */
export class CommitQueue {
  /** The events that it has made durable, in order. */
  readonly durable: RuntimeEvent[] = [];
  onDurable?: (event: RuntimeEvent) => void;
  tail: JournalRecord | undefined;
  isReleased = false;

  readonly #store: SessionStore;
  readonly #claim: Claim;
  readonly #opened: VerifiedSession;
  readonly #state: SessionState;
  #characters = 0;
  #firstSignature: string | undefined;
  /** How many of the state's changes to totals are stored. */
  #chargeChanges: number;
  #queued: RuntimeEvent[] = [];
  #waiters: Waiter[] = [];
  #isPumping = false;
  #failure?: { readonly error: unknown };

  constructor(store: SessionStore, claim: Claim, session: VerifiedSession, state: SessionState) {
    this.#store = store;
    this.#claim = claim;
    this.#opened = session;
    this.#state = state;
    this.tail = session.tail;
    this.#chargeChanges = state.chargeChanges.length;
  }

  /** The events that were recorded and, since a write failed, are not known to be stored. */
  get lost(): readonly RuntimeEvent[] {
    return this.#failure ? this.#queued : [];
  }

  /** How many first intents are on their way to the disk, and so are not in the state yet. */
  get starting(): number {
    return this.#waiters.filter(
      ({ event }) => event?.type === 'call_started' && event.attempt === 0,
    ).length;
  }

  /** Whether an event is on its way to the disk that the state does not have yet. */
  get isDeciding(): boolean {
    return this.#waiters.some(({ event }) => event !== undefined);
  }

  /** Whether a write is under way, or has failed. */
  get isBusy(): boolean {
    return this.#isPumping || this.#failure !== undefined;
  }

  add(event: RuntimeEvent): void {
    this.#queued.push(event);
    // However long the gate takes, a direct call and the gate's word on it share a commit.
    if (event.type !== 'call_opened' && event.type !== 'attributes_set') void this.#pump();
  }

  /** Resolves once all that has been recorded is durable. */
  async flush(): Promise<void> {
    if (this.#queued.length > 0 || this.isBusy) await this.wait({});
  }

  /** Reads totals at a moment when the store has heard of every charge that this session has freed. */
  async readTotals(windows: readonly TotalWindow[], except?: string): Promise<readonly bigint[]> {
    for (;;) {
      const changes = this.#state.chargeChanges.length;
      if (changes > this.#chargeChanges) await this.flush();
      const sums = await this.#store.journal.totals.sums(windows, except);
      if (changes === this.#state.chargeChanges.length) return sums;
    }
  }

  /** Leaves what has been written to the cache, and the state to the next writer. */
  handBack(): void {
    const added = { characters: this.#characters, firstSignature: this.#firstSignature };
    const session = extended(this.#opened, this.durable, { ...added, tail: this.tail });
    if (this.#failure || !session.tail) return;
    session.spare = this.#state;
    this.#store.cache.set(session.sessionId, session);
  }

  /** Gives the store's word on the next commit that meets these terms. */
  wait(terms: Omit<Waiter, 'resolve' | 'reject'>): Promise<boolean | Exceeded> {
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
    const inboxRead = this.#state.inboxSequence;
    const revised = this.#state.chargeChanges.slice(this.#chargeChanges);
    const charges = [...revised, ...conditional.flatMap(chargesIn)];

    const terms = { inboxRead, guards, release, charges };
    const committed = await this.#append([...ordinary, ...conditional], terms);
    if (typeof committed === 'object') return this.#commitWithout(committed);
    if (committed) for (const event of conditional) fold(this.#state, event);
    else await this.#append(ordinary, { inboxRead, charges: revised });
    this.#chargeChanges += revised.length;
    this.isReleased ||= committed && release === true;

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

  /** Whether an action that began under this claim is under way, or has an outcome that is not stored. */
  #guardsOutcome(): boolean {
    const hasEnded = (call: Call): boolean =>
      this.#queued.some((event) => event.type === 'call_finished' && event.callId === call.id);
    return this.durable.some((event) => {
      // What a subagent does is kept by its own session, and what is done outside by its maker.
      if (event.type !== 'call_started' || event.child || event.reference !== undefined)
        return false;
      const call = present(this.#state.calls.get(event.callId), 'call');
      return acts(call) && (hasEnded(call) || (call.phase === 'started' && !call.request));
    });
  }

  async #append(
    events: readonly RuntimeEvent[],
    terms: Pick<Commit, 'inboxRead' | 'guards' | 'release' | 'charges'>,
  ): Promise<boolean | Exceeded> {
    // With nothing to write the store is not asked, so no guard is known to hold.
    if (events.length === 0 && !terms.release) return terms.guards === undefined;
    const last = events.at(-1) ?? this.#state.lastEvent;
    const status = statusOf(this.#state, last);
    const ending = last?.type === 'run_ended' ? last.ending : undefined;
    // A guarded event is not in the state yet, and more is to follow it.
    const isMidway = terms.guards !== undefined && !terms.release;
    const due = isMidway || isDue(this.#state, ending) || dueCalls(this.#state).length > 0;
    const { sessionId } = this.#state;
    const records = await sealCommit(this.#store.journal.signer, sessionId, this.tail, events);
    const commit: Commit = {
      records,
      status,
      due,
      dueAt: dueAtOf(this.#state, ending),
      time: last?.time ?? 0,
      // If this is lost, a result is only given once more.
      mayBeLost: this.durable.length > 0 && events.every(({ type }) => type === 'call_replied'),
      ...terms,
    };
    const { outage } = this.#store;
    if (outage.noRoom && events.some(beginsWork)) {
      if (!this.#guardsOutcome()) throw outage.noRoom;
      await outage.untilRoom();
    }
    let stored: boolean | Exceeded;
    try {
      stored = await this.#claim.append(commit);
    } catch (error) {
      if (!isUnwritable(error)) throw error;
      outage.note(error);
      if (!this.#guardsOutcome()) throw error;
      const writing = { journal: this.#store.journal, sessionId, claim: this.#claim };
      stored = await outage.outlast(sessionId, error, appendAgain(writing, commit, error));
    }
    if (stored !== true) return stored;
    this.#firstSignature ??= records.at(-1)?.seal?.signature;
    if (records.length > 0) this.#store.onCommit?.(sessionId);
    for (const [index, event] of events.entries()) {
      const record = present(records[index], 'record');
      this.tail = record;
      this.#characters += record.body.length;
      this.durable.push(event);
      const firstId = (this.#opened.events[0] ?? this.durable[0])?.id;
      this.#store.live.emit(`in ${sessionId}`, {
        event,
        sequence: record.sequence,
        record,
        firstId,
      });
      this.#store.troubles.notice(event, this.#state);
      this.onDurable?.(event);
    }
    return true;
  }
}
