// What a process does while its journal cannot be written.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { PortFailure } from '@tollgate/ports';
import type { Journal } from '@tollgate/ports';
import { backoffMs, refusal, within } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import { Troubles } from './troubles.ts';

const DAY_MS = 24 * 3_600_000;
/** How long an outcome waits while its writes fail with each code. In all it waits for a day. */
const PATIENCE_MS: Partial<Record<string, number>> = {
  disk_full: DAY_MS,
  journal_read_only: DAY_MS,
  journal_locked: DAY_MS,
  journal_unavailable: DAY_MS,
  // An I/O error. The store may also never take this one write.
  journal_failed: 10 * 60_000,
};
const SHUTDOWN_PATIENCE_MS = 10_000;
const [FIRST_PAUSE_MS, MAX_PAUSE_MS] = [50, 1000];
/** A wait that begins so soon after one has ended belongs to the same outage. */
const SAME_OUTAGE_MS = 5000;

/** A blob of no session, which each probe replaces. */
const [PROBE_OWNER, PROBE_KEY] = ['tollgate:probe' as SessionId, 'probe'];
const PROBE_EVERY_MS = 1000;
const PROBE_TIMEOUT_MS = 4000;
/** A full disk has gaps that take a small write, so it takes this much to show that there is room. */
const ROOM_BYTES = 1024 * 1024;

/** Whether a write failed for a reason that an operator, or time, can mend. */
export const isUnwritable = (error: unknown): error is PortFailure =>
  error instanceof PortFailure && error.commit !== 'committed' && error.code in PATIENCE_MS;

const outages = new WeakMap<Journal['log'], Outage>();

/** Knows whether a journal can be written, and keeps trying the writes that must not be lost. */
export class Outage {
  readonly #journal: Journal;
  readonly #troubles: Troubles;
  /** The writes that wait, each with its last failure. */
  readonly #waiting = new Set<{ failure: PortFailure }>();
  readonly #shutdowns = new Set<{ readonly startedAt: number }>();
  #startedAt = 0;
  /** The code of the outage's last failure, and since when it has had no other. */
  #cause = { code: '', since: 0 };
  #lastWaitEndedAt = -Infinity;
  /** A write has failed, and no probe has succeeded since. */
  #isFailing = false;
  #probe?: { readonly result: Promise<void>; endedAt?: number };

  private constructor(journal: Journal) {
    this.#journal = journal;
    this.#troubles = Troubles.of(journal);
  }

  static of(journal: Journal): Outage {
    const outage = outages.get(journal.log) ?? new Outage(journal);
    outages.set(journal.log, outage);
    return outage;
  }

  /** How many writes wait. */
  get waiting(): number {
    return this.#waiting.size;
  }

  /** Set while a write waits for room. Only then can a smaller one, such as an intent, get past it. */
  get noRoom(): PortFailure | undefined {
    for (const { failure } of this.#waiting) if (failure.code === 'disk_full') return failure;
    return undefined;
  }

  async untilRoom(): Promise<void> {
    while (this.noRoom) await sleep(FIRST_PAUSE_MS);
  }

  /** Hears of a write that has failed. */
  note(failure: PortFailure): void {
    // The last probe's success no longer stands.
    if (!this.#isFailing) this.#probe = undefined;
    this.#fail(failure);
  }

  /** Tries a failed write again until it gets an answer, fails otherwise, or has waited too long. */
  async outlast<Value>(
    sessionId: SessionId,
    failure: PortFailure,
    attempt: () => Promise<Value>,
  ): Promise<Value> {
    const isNew = performance.now() - this.#lastWaitEndedAt > SAME_OUTAGE_MS;
    if (isNew && this.#waiting.size === 0) this.#startedAt = performance.now();
    this.note(failure);
    if (this.#isOver(failure)) throw failure;
    this.#troubles.report({ type: 'outcome_waiting', sessionId, code: failure.code });
    const write = { failure };
    this.#waiting.add(write);
    try {
      return await this.#retry(write, attempt);
    } finally {
      this.#waiting.delete(write);
      this.#lastWaitEndedAt = performance.now();
    }
  }

  /** Waits for work that a shutdown needs ended. Meanwhile no write waits for long. */
  async hurry(work: Promise<unknown>): Promise<void> {
    const shutdown = { startedAt: performance.now() };
    this.#shutdowns.add(shutdown);
    try {
      await work;
    } finally {
      this.#shutdowns.delete(shutdown);
    }
  }

  /** Rejects while a write waits, or a new one fails. However many ask, it writes once a second. */
  async check(): Promise<void> {
    for (const { failure } of this.#waiting) throw failure;
    await within(this.#recentProbe(), { timeoutMs: PROBE_TIMEOUT_MS }, () => {
      throw refusal('unavailable', 'journal_unavailable', 'The journal takes too long to write.');
    });
  }

  /** The same, only to learn that a failure is over. */
  async checkIfFailing(): Promise<void> {
    if (this.#isFailing) await this.check().catch(() => undefined);
  }

  async #retry<Value>(
    write: { failure: PortFailure },
    attempt: () => Promise<Value>,
  ): Promise<Value> {
    // Not `retrying`: the first attempt has been made, and so a pause comes first.
    for (let retries = 0; ; retries++) {
      await sleep(backoffMs(retries, FIRST_PAUSE_MS, MAX_PAUSE_MS));
      try {
        const value = await attempt();
        this.#startedAt = performance.now();
        return value;
      } catch (error) {
        if (!isUnwritable(error) || this.#isOver(error)) throw error;
        write.failure = error;
      }
    }
  }

  #fail({ code }: PortFailure): void {
    if (!this.#isFailing) this.#troubles.report({ type: 'store_unwritable', code });
    this.#isFailing = true;
  }

  #isOver({ code }: PortFailure): boolean {
    const now = performance.now();
    const [shutdown] = this.#shutdowns;
    if (shutdown && now - Math.max(shutdown.startedAt, this.#startedAt) >= SHUTDOWN_PATIENCE_MS)
      return true;
    if (code !== this.#cause.code) this.#cause = { code, since: now };
    const since = Math.max(this.#cause.since, this.#startedAt);
    return now - since >= (PATIENCE_MS[code] ?? 0) || now - this.#startedAt >= DAY_MS;
  }

  #recentProbe(): Promise<void> {
    const { result, endedAt = Infinity } = this.#probe ?? {};
    if (result && performance.now() - endedAt < PROBE_EVERY_MS) return result;
    const ended = (): unknown => (probe.endedAt = performance.now());
    const probe: { result: Promise<void>; endedAt?: number } = {
      result: this.#write().finally(ended),
    };
    this.#probe = probe;
    return probe.result;
  }

  async #write(): Promise<void> {
    const wasFailing = this.#isFailing;
    try {
      for (const bytes of wasFailing ? [ROOM_BYTES, 1] : [1])
        await this.#journal.blobs.put(PROBE_OWNER, PROBE_KEY, randomBytes(bytes));
    } catch (error) {
      if (isUnwritable(error)) this.#fail(error);
      throw error;
    }
    if (!wasFailing) return;
    this.#isFailing = false;
    this.#troubles.report({ type: 'store_writable' });
  }
}
