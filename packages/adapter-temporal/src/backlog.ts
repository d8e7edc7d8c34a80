import type { Advancer } from '@tollgate/ports';
import type { Settings } from './options.ts';

const MAX_REST_MS = 30_000;
/** A session that has not been tried for so long after its rest is no longer due, or is gone. */
const FORGET_AFTER_MS = 300_000;

/** What came of working off the backlog. */
export interface Round {
  /** False if a session was held by another, or its run was cut short. */
  isAtRest: boolean;
  /** The last session that could not be run, and how long this worker leaves it alone. */
  failed?: { readonly error: unknown; readonly restMs: number };
}

/**
 * Hands a worker's activities the sessions that are due. Temporal is never told which those are, so
 * an activity takes whichever is next. All share one pass over the journal's list at a time.
 */
export class Backlog {
  readonly #advancer: Advancer;
  readonly #onError: Settings['onError'];
  readonly #closing: AbortSignal;
  /** The sessions that are being advanced here, and whether each has been listed again meanwhile. */
  readonly #running = new Map<string, boolean>();
  readonly #resting = new Map<string, { readonly failures: number; readonly until: number }>();
  #pass: AsyncIterator<string> | undefined;
  #passesBegun = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(advancer: Advancer, onError: Settings['onError'], closing: AbortSignal) {
    this.#advancer = advancer;
    this.#onError = onError;
    this.#closing = closing;
  }

  /** Advances one session after another, until each that is due now has been taken by someone. */
  async workOff(): Promise<Round> {
    const lastPass = this.#passesBegun + 1;
    const round: Round = { isAtRest: true };
    while (!this.#closing.aborted) {
      const taking = this.#turn.then(() => this.#take(lastPass));
      this.#turn = taking.catch(() => undefined);
      const sessionId = await taking;
      if (sessionId === undefined) return round;
      await this.#advance(sessionId, round);
    }
    return { isAtRest: false };
  }

  /** Whether an activity here would take this session, were it listed. */
  isFree(sessionId: string): boolean {
    const { until = 0 } = this.#resting.get(sessionId) ?? {};
    return !this.#running.has(sessionId) && until <= performance.now();
  }

  async #take(lastPass: number): Promise<string | undefined> {
    while (this.#passesBegun + (this.#pass ? 0 : 1) <= lastPass) {
      const sessionId = await this.#nextListed();
      if (sessionId === undefined) continue;
      if (this.isFree(sessionId)) {
        this.#running.set(sessionId, false);
        return sessionId;
      }
      // Its run may have ended just before this work arrived.
      if (this.#running.has(sessionId)) this.#running.set(sessionId, true);
    }
    return undefined;
  }

  /** Gives nothing at the end of a pass. One that fails does not count, and so is made again. */
  async #nextListed(): Promise<string | undefined> {
    try {
      const next = await (this.#pass ??= this.#beginPass()).next();
      if (!next.done) return next.value;
    } catch (error) {
      this.#passesBegun--;
      this.#pass = undefined;
      throw error;
    }
    this.#pass = undefined;
    return undefined;
  }

  #beginPass(): AsyncIterator<string> {
    this.#passesBegun++;
    for (const [sessionId, { until }] of this.#resting)
      if (performance.now() > until + FORGET_AFTER_MS) this.#resting.delete(sessionId);
    return this.#advancer.due()[Symbol.asyncIterator]();
  }

  async #advance(sessionId: string, round: Round): Promise<void> {
    try {
      let isAtRest: boolean;
      do {
        this.#running.set(sessionId, false);
        isAtRest = await this.#advancer.advance(sessionId);
      } while (isAtRest && this.#running.get(sessionId));
      round.isAtRest &&= isAtRest;
      this.#resting.delete(sessionId);
    } catch (error) {
      this.#onError(error, sessionId);
      // The next try may go to a worker that has the tool that this one lacks, so the first few come soon.
      const failures = (this.#resting.get(sessionId)?.failures ?? 0) + 1;
      const restMs = Math.min(500 * 2 ** failures, MAX_REST_MS);
      this.#resting.set(sessionId, { failures, until: performance.now() + restMs });
      round.failed = { error, restMs };
    } finally {
      this.#running.delete(sessionId);
    }
  }
}
