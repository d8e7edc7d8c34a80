// A store that has been restored has forgotten what it did since. While it is on hold, no action
// starts unasked.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogHead, ReceiptLog } from '@tollgate/ports';
import { HOLD_NOTICE_MS } from '@tollgate/ports/internal';
import type { Hold } from '@tollgate/types';

const SHRUNK = 'The receipt log has become shorter, so the store has been restored or cut back.';

export const isInForce = (hold: Hold | undefined): hold is Hold & { liftedAt: undefined } =>
  hold !== undefined && hold.liftedAt === undefined;

/** By log, since many short-lived runners may share one. */
const watches = new WeakMap<ReceiptLog, HoldWatch>();

/** Knows of a store's hold, and sets one if it sees the log shrink. */
export class HoldWatch {
  readonly #log: ReceiptLog;
  #reading?: { readonly hold: Promise<Hold | undefined>; readonly at: number };
  /** The log's size, and the time of its latest hold, as they were last seen. */
  #seen = { size: 0, heldAt: -Infinity };

  private constructor(log: ReceiptLog) {
    this.#log = log;
  }

  static of(log: ReceiptLog): HoldWatch {
    const watch = watches.get(log) ?? new HoldWatch(log);
    watches.set(log, watch);
    return watch;
  }

  /** The latest hold, lifted or not. A reading serves all the calls of the next moment. */
  recent(now: () => number): Promise<Hold | undefined> {
    const at = performance.now();
    if (this.#reading && at - this.#reading.at < HOLD_NOTICE_MS) return this.#reading.hold;
    const hold = this.latest(now);
    this.#reading = { hold, at };
    hold.catch(() => (this.#reading = undefined));
    return hold;
  }

  async latest(now: () => number): Promise<Hold | undefined> {
    const before = this.#seen;
    const { size, hold } = await this.#log.head();
    const heldAt = hold?.at ?? -Infinity;
    const isForgetful = size < before.size && heldAt <= before.heldAt;
    const latest = isForgetful ? await this.#place({ at: now(), reason: SHRUNK }) : hold;
    if (this.#seen === before) this.#seen = { size, heldAt: latest?.at ?? heldAt };
    return latest;
  }

  /** This process has made the log so long. */
  sawSize(size: number): void {
    if (size > this.#seen.size) this.#seen = { ...this.#seen, size };
  }

  /** Resolves once every process goes by the hold. `origin` is that of a checkpoint which the log has lost. */
  async place(hold: Hold, origin?: string): Promise<Hold> {
    return this.#onceKnown(await this.#place(hold, origin));
  }

  /** Gives the hold that it has lifted, if there was one. */
  async lift(liftedBy: string, liftedAt: number): Promise<Hold | undefined> {
    const lifted = await this.#change(({ hold, endedOrigins }) =>
      isInForce(hold) ? { hold: { ...hold, liftedAt, liftedBy }, endedOrigins } : undefined,
    );
    return lifted && this.#onceKnown(lifted);
  }

  /** Always a new one, known by its time: a store can be restored to a moment when it was on hold. */
  async #place(hold: Hold, lost?: string): Promise<Hold> {
    const placed = await this.#change((head) => {
      const origins = [...head.endedOrigins, head.checkpoint?.split('\n', 1)[0], lost];
      const endedOrigins = [...new Set(origins)].filter((origin) => origin !== undefined);
      const at = Math.max(hold.at, (head.hold?.at ?? -Infinity) + 1);
      return { hold: { ...hold, at }, endedOrigins };
    });
    return placed ?? hold;
  }

  async #change(
    changeOf: (head: LogHead) => (Pick<LogHead, 'endedOrigins'> & { hold: Hold }) | undefined,
  ): Promise<Hold | undefined> {
    for (;;) {
      const head = await this.#log.head();
      const change = changeOf(head);
      if (change && !(await this.#log.setHold({ ...change, revision: head.revision }))) continue;
      this.#reading = undefined;
      return change?.hold;
    }
  }

  async #onceKnown(hold: Hold): Promise<Hold> {
    await sleep(HOLD_NOTICE_MS);
    return hold;
  }
}
