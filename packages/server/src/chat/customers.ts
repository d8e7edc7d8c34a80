import { isCustomer } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { LRUCache } from 'lru-cache';
import { callerKeyOf, rateLimit } from '../access/rate-limit.ts';
import type { RateLimit } from '../access/rate-limit.ts';
import type { Exchange } from '../http/exchange.ts';
import type { Settings } from '../options.ts';

const MAX_CUSTOMERS = 5000;

/** The sessions in which one customer may have work under way, each with their latest post to it. */
type Posts = Map<string, Promise<unknown>>;

/** What a customer may see and use. Anyone may be one, so none can take what their tenant shares. */
export class Customers {
  readonly tools: readonly string[];
  readonly maxMessageCharacters: number;
  readonly #runtime: Runtime;
  readonly #maxRuns: number;
  readonly #countMessage: RateLimit;
  readonly #posts = new LRUCache<string, Posts>({ max: MAX_CUSTOMERS });

  constructor(runtime: Runtime, { customerTools, limits }: Settings) {
    this.tools = customerTools;
    this.maxMessageCharacters = limits.maxMessageCharacters;
    this.#runtime = runtime;
    this.#maxRuns = limits.customer.maxConcurrentRuns;
    this.#countMessage = rateLimit(limits.customer.maxMessagesPerMinute, 'messages');
  }

  /** Calls `post`, unless the caller is a customer who has no room for a message to this session. */
  async admit<Value>(
    caller: Caller,
    sessionId: string,
    exchange: Exchange,
    post: () => Promise<Value>,
  ): Promise<Value> {
    if (!isCustomer(caller)) return post();
    const key = callerKeyOf(caller);
    this.#countMessage(key, exchange);
    const posts: Posts = this.#posts.get(key) ?? new Map<string, Promise<unknown>>();
    this.#posts.set(key, posts);
    const isFull = (): boolean => !posts.has(sessionId) && posts.size >= this.#maxRuns;
    if (isFull()) await this.#dropResting(posts);
    if (isFull()) {
      const message = `A customer has ${this.#maxRuns} chats running, which is their limit.`;
      throw new TollgateError('too_many_runs', message);
    }
    const posted = post();
    posts.set(sessionId, posted);
    return posted;
  }

  async #dropResting(posts: Posts): Promise<void> {
    for (const [sessionId, posted] of [...posts]) {
      await posted.catch(() => undefined);
      const latest = await this.#runtime.status(sessionId).catch(() => undefined);
      if (latest?.status !== 'running' && posts.get(sessionId) === posted) posts.delete(sessionId);
    }
  }
}
