// Delivers one subscription's messages. Any number of processes may: the store lends each to one of them.
import { setMaxListeners } from 'node:events';
import type { Delivery, Outbox } from '@tollgate/ports';
import { PortFailure } from '@tollgate/ports';
import { backoffMs, within } from '@tollgate/ports/internal';
import { TollgateError } from '@tollgate/types';
import { codeOf, messageOf, NOTIFICATION_TYPES, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import type { SessionStore } from '../../journal/session-store.ts';
import type { Indexer } from '../index/indexer.ts';
import type { Notification } from './notification.ts';

const DAY_MS = 86_400_000;
const POLL_MS = 1000;
const RENEW_EVERY_MS = 60_000;
const LAPSE_AFTER_MS = 7 * DAY_MS;
const MAX_CONCURRENT_ATTEMPTS = 16;
const ATTEMPT_TIMEOUT_MS = 15_000;
/** What a process that dies had taken is due again after so long. */
const LOAN_MS = ATTEMPT_TIMEOUT_MS + 5000;
const [FIRST_PAUSE_MS, MAX_PAUSE_MS] = [1000, 600_000];
/** A message that is refused so often is itself at fault, and must not hold up its session's others. */
const ATTEMPTS_IN_ORDER = 3;
const MAX_CLOSING_MS = 5000;

/** Who is told, and of what. */
export interface SubscribeOptions {
  /**
   * Resolves once the notification has been taken. If it throws, or takes over 15 seconds, it is tried
   * again. A `PortFailure` of the kind `unavailable` says that this notification is not the cause.
   */
  readonly deliver: (notification: Notification, signal: AbortSignal) => unknown;
  /** Defaults to all. */
  readonly types?: readonly Notification['type'][];
  /** Processes that give the same name share the deliveries. Defaults to `default`. */
  readonly name?: string;
  /** How long a notification is tried for. Defaults to three days. */
  readonly retryForMs?: number;
  /** Hears when deliveries begin to fail, and of each that is given up. Defaults to a process warning. */
  readonly onWarning?: (message: string) => void;
}

/** This process's part in a subscription. */
export interface Subscribed {
  /** Delivers what it can in a few seconds, and leaves the rest in the store. */
  close(): Promise<void>;
}

const callback = <Callback>(): z.ZodType<Callback> =>
  z.custom<Callback>((value) => typeof value === 'function', 'must be a function');

const TYPES = `must be one of ${NOTIFICATION_TYPES.join(', ')}`;

const Options = z.strictObject({
  deliver: callback<SubscribeOptions['deliver']>(),
  types: z
    .array(z.enum(NOTIFICATION_TYPES, TYPES))
    .min(1, 'must name a type, or be left out for all')
    .default([...NOTIFICATION_TYPES]),
  name: z
    .string()
    .regex(/^[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores')
    .default('default'),
  retryForMs: z
    .number()
    .nonnegative()
    .default(3 * DAY_MS),
  onWarning: callback<(message: string) => void>().optional(),
});

type Terms = z.output<typeof Options>;

function noAnswer(cause: 'timeout' | 'abort'): never {
  const message = cause === 'timeout' ? 'There was no answer in time.' : 'The process is stopping.';
  throw new PortFailure({ kind: 'unavailable', code: cause, message, commit: 'unknown' });
}

/** Loans and pauses go by the machine's clock, as timers do. Only `since` is on the events' own. */
class Subscriber implements Subscribed {
  readonly #store: SessionStore;
  readonly #outbox: Outbox;
  readonly #indexer: Indexer;
  readonly #terms: Terms;
  readonly #since: number;
  readonly #attempts = new Set<Promise<void>>();
  readonly #stopping = new AbortController();
  /** What is failing now. Each is told of once. */
  readonly #failing = new Set<'index' | 'outbox' | 'receiver'>();
  #timer?: NodeJS.Timeout;
  #renewedAt = -Infinity;
  #following?: Promise<void>;
  #taking?: Promise<void>;
  #takesAgain = false;
  #closing?: Promise<void>;

  constructor(store: SessionStore, indexer: Indexer, terms: Terms) {
    this.#store = store;
    this.#outbox = store.journal.outbox;
    this.#indexer = indexer;
    this.#terms = terms;
    this.#since = store.now();
    setMaxListeners(MAX_CONCURRENT_ATTEMPTS, this.#stopping.signal);
  }

  get isClosed(): boolean {
    return this.#closing !== undefined;
  }

  async start(): Promise<void> {
    await this.#renew();
    if (!this.isClosed) this.#timer = setInterval(() => this.#poll(), POLL_MS).unref();
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    const finish = async (): Promise<void> => {
      await this.#following;
      this.#poll();
      await this.#following;
      await this.#idle();
    };
    await within(finish(), { timeoutMs: MAX_CLOSING_MS });
    this.#stopping.abort();
    // The attempts that this has cut short give their messages back.
    await within(this.#idle(), { timeoutMs: POLL_MS });
  }

  async #idle(): Promise<void> {
    while (this.#taking ?? this.#attempts.size > 0)
      await Promise.all([this.#taking, ...this.#attempts]);
  }

  /** A long catch-up, as after a migration, holds up nothing that is already queued. */
  #poll(): void {
    if (this.#stopping.signal.aborted) return;
    if (this.#following) return this.#take();
    this.#following = this.#watched('index', () => this.#follow()).then(() => {
      this.#following = undefined;
      this.#take();
    });
  }

  /** Another process may have committed events, and ended before it could index them. */
  async #follow(): Promise<void> {
    if (Math.abs(Date.now() - this.#renewedAt) >= RENEW_EVERY_MS) await this.#renew();
    await this.#indexer.catchUpIndex({ onProgress: () => this.#stopping.signal.throwIfAborted() });
  }

  async #renew(): Promise<void> {
    const [{ name, types }, now] = [this.#terms, Date.now()];
    // A clock that has been set back would otherwise make new events look like history.
    const since = Math.min(this.#since, this.#store.now());
    await this.#outbox.subscribe({ name, types, since, lapsesAt: now + LAPSE_AFTER_MS });
    this.#renewedAt = now;
  }

  #take(): void {
    this.#takesAgain = this.#taking !== undefined;
    const limit = MAX_CONCURRENT_ATTEMPTS - this.#attempts.size;
    if (this.#taking || limit === 0 || this.#stopping.signal.aborted) return;
    const take = async (): Promise<void> => {
      const now = Date.now();
      const terms = { now, until: now + LOAN_MS, limit };
      for (const delivery of await this.#outbox.take(this.#terms.name, terms))
        this.#begin(delivery);
    };
    this.#taking = this.#watched('outbox', take).then(() => {
      this.#taking = undefined;
      if (this.#takesAgain) this.#take();
    });
  }

  /** Only a success makes room at once, so a receiver that is down gets one round for each poll. */
  #begin(delivery: Delivery): void {
    let isTaken = false;
    const attempt = this.#watched('outbox', async () => {
      isTaken = await this.#attempt(delivery);
    }).then(() => {
      this.#attempts.delete(attempt);
      if (isTaken) this.#take();
    });
    this.#attempts.add(attempt);
  }

  async #attempt(delivery: Delivery): Promise<boolean> {
    const { name, deliver } = this.#terms;
    const cut = new AbortController();
    const patience = { timeoutMs: ATTEMPT_TIMEOUT_MS, signal: this.#stopping.signal };
    try {
      const notification = JSON.parse(delivery.body) as Notification;
      await within(deliver(notification, cut.signal), patience, noAnswer);
    } catch (error) {
      cut.abort();
      await this.#failed(delivery, error);
      return false;
    }
    this.#failing.delete('receiver');
    await this.#outbox.settle(name, delivery.id);
    return true;
  }

  async #failed({ id, attempts, queuedAt }: Delivery, error: unknown): Promise<void> {
    const { name, retryForMs } = this.#terms;
    const now = Date.now();
    if (this.#stopping.signal.aborted)
      return this.#outbox.settle(name, id, { attempts, until: now, stepsAside: false });
    if (now - queuedAt >= retryForMs) {
      await this.#outbox.settle(name, id);
      return this.#warn(`has given up ${id} after attempt ${attempts}.`, error);
    }
    const isOutage = error instanceof PortFailure && error.kind === 'unavailable';
    await this.#outbox.settle(name, id, {
      attempts,
      until: now + backoffMs(attempts - 1, FIRST_PAUSE_MS, MAX_PAUSE_MS),
      stepsAside: !isOutage && attempts >= ATTEMPTS_IN_ORDER,
    });
    if (!this.#failing.has('receiver'))
      this.#warn(`could not deliver ${id}, and will try again.`, error);
    this.#failing.add('receiver');
  }

  /** It never rejects. Whatever the store has failed to do is still there at the next poll. */
  async #watched(part: 'index' | 'outbox', work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.#failing.delete(part);
    } catch (error) {
      if (codeOf(error) === 'journal_closed') clearInterval(this.#timer);
      if (this.isClosed || this.#failing.has(part)) return;
      this.#failing.add(part);
      this.#warn(`cannot use the store's ${part}.`, error);
    }
  }

  #warn(problem: string, cause: unknown): void {
    const { name, onWarning } = this.#terms;
    const text = `The subscription "${name}" ${problem} ${messageOf(cause)}`;
    const message = this.#store.redactor.redact(text);
    if (onWarning) onWarning(message);
    else process.emitWarning(message, 'TollgateWarning');
  }
}

/** The subscriptions that one runtime delivers for. */
export class Subscribers {
  readonly #store: SessionStore;
  readonly #indexer: Indexer;
  readonly #byName = new Map<string, Subscriber>();

  constructor(store: SessionStore, indexer: Indexer) {
    this.#store = store;
    this.#indexer = indexer;
  }

  async add(given: SubscribeOptions): Promise<Subscribed> {
    const terms = parseOption(Options, given, 'options_invalid', []);
    if (this.#byName.get(terms.name)?.isClosed === false) {
      const message = `This runtime already delivers for "${terms.name}", and the two would each get a part. Give each receiver a name of its own.`;
      throw new TollgateError('options_invalid', message);
    }
    const subscriber = new Subscriber(this.#store, this.#indexer, terms);
    this.#byName.set(terms.name, subscriber);
    await subscriber.start().catch(async (error: unknown) => {
      await subscriber.close();
      throw error;
    });
    return { close: () => subscriber.close() };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byName.values()].map((subscriber) => subscriber.close()));
  }
}
