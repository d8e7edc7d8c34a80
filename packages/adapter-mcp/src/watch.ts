import type { Client, McpSubscription } from '@modelcontextprotocol/client';
import { fetchList } from './lists.ts';

/** How long a list of tools is believed if a change would go unannounced, and the server gives no hint. */
const UNWATCHED_MS = 5000;

/** How long it is believed at most, whatever the server says. */
const MAX_AGE_MS = 300_000;

const SUBSCRIBE_TIMEOUT_MS = 3000;

/** A list that changes each time that it is read is not waited out. */
const MAX_READINGS = 3;

/** Hears that a list other than that of the tools has changed, or may have. */
export type ListListener = (list: 'resources' | 'prompts') => void;

interface Reading {
  readonly tools: readonly unknown[];
  readonly readAt: number;
  readonly goodForMs: number;
}

/** Knows a session's tools as they are now, and asks the server only if they may have changed. */
export class Watch {
  readonly #client: Client;
  readonly #isProgram: boolean;
  readonly #listener: ListListener | undefined;
  #subscription: McpSubscription | 'lost' | undefined;
  #changes = 0;
  #known: Reading | undefined;
  #reading: Promise<readonly unknown[]> | undefined;

  constructor(client: Client, isProgram: boolean, listener: ListListener | undefined) {
    this.#client = client;
    this.#isProgram = isProgram;
    this.#listener = listener;
    client.setNotificationHandler('notifications/tools/list_changed', () => this.forget());
    for (const list of ['resources', 'prompts'] as const) {
      client.setNotificationHandler(`notifications/${list}/list_changed`, () => listener?.(list));
    }
  }

  /** The tools, unless they have to be read again. */
  get known(): readonly unknown[] | undefined {
    if (!this.#known) return undefined;
    const { tools, readAt, goodForMs } = this.#known;
    // The wall clock also runs while the machine sleeps, but it can be set back.
    return Math.abs(Date.now() - readAt) < goodForMs ? tools : undefined;
  }

  /** Calls that need the list at the same time share one reading. */
  read(signal: AbortSignal): Promise<readonly unknown[]> {
    return (this.#reading ??= this.#read(signal).finally(() => (this.#reading = undefined)));
  }

  forget(): void {
    this.#changes++;
    this.#known = undefined;
  }

  async #read(signal: AbortSignal): Promise<readonly unknown[]> {
    const isWatched = await this.#willAnnounce();
    for (let count = 1; ; count++) {
      const [changes, readAt] = [this.#changes, Date.now()];
      const { items: tools, ttlMs } = await fetchList(this.#client, 'tools', signal);
      if (changes === this.#changes) {
        // A hint of 0 is what a server gives that was told nothing.
        const goodForMs = ttlMs > 0 ? ttlMs : isWatched ? MAX_AGE_MS : UNWATCHED_MS;
        this.#known = { tools, readAt, goodForMs: Math.min(goodForMs, MAX_AGE_MS) };
        return tools;
      }
      if (count === MAX_READINGS) return tools;
    }
  }

  /** Gives whether a change of the tools will be announced. */
  async #willAnnounce(): Promise<boolean> {
    if (this.#client.getProtocolEra() === 'modern') {
      const open = typeof this.#subscription === 'object' ? this.#subscription : undefined;
      return (open ?? (await this.#subscribe()))?.honoredFilter.toolsListChanged === true;
    }
    // Over HTTP, an older server may have no stream on which to announce it, whatever it declares.
    return this.#isProgram && this.#client.getServerCapabilities()?.tools?.listChanged === true;
  }

  async #subscribe(): Promise<McpSubscription | undefined> {
    const { tools, prompts, resources } = this.#client.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: this.#listener && prompts?.listChanged,
      resourcesListChanged: this.#listener && resources?.listChanged,
    };
    if (!Object.values(filter).some(Boolean)) return undefined;
    const subscription = await this.#client
      .listen(filter, { timeout: SUBSCRIBE_TIMEOUT_MS })
      .catch(() => undefined);
    if (!subscription) return undefined;
    if (this.#subscription === 'lost') announceAll(this.#listener);
    this.#subscription = subscription;
    void subscription.closed.then(() => {
      this.#subscription = 'lost';
      this.forget();
    });
    return subscription;
  }
}

/** For a gap in which announcements may have been missed. */
export function announceAll(listener: ListListener | undefined): void {
  listener?.('resources');
  listener?.('prompts');
}
