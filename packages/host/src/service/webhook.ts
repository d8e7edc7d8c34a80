// Posts messages to another service, signed as Standard Webhooks has it, and tries again for a while.
import { setMaxListeners } from 'node:events';
import { retrying, within } from '@tollgate/ports/internal';
import { parseOption } from '@tollgate/types/internal';
import pLimit from 'p-limit';
import { Webhook as Signer } from 'standardwebhooks';
import { z } from 'zod';

const PAUSES_BEFORE_RETRIES_MS = [500, 5000, 30_000];
const ATTEMPT_TIMEOUT_MS = 5000;
const MAX_CONCURRENT_POSTS = 16;
const MAX_PENDING_DELIVERIES = 10_000;

/** Where messages go, and what signs them. */
export interface Receiver {
  readonly url: string;
  /** At least 24 bytes in base64, with or without `whsec_` before them. */
  readonly secret: string;
}

/** One event, as a receiver gets it. */
export interface Message {
  /** By which the receiver tells a repeat. It must be fit for a header. */
  readonly id: string;
  readonly type: string;
  readonly at: number;
  readonly data: object;
}

interface Delivery {
  /** While one is under way, another with its key is dropped. */
  readonly key: string;
  /** Asked before each attempt. It gives nothing if there is no longer anything to say. */
  readonly message: () => Promise<Message | undefined>;
  readonly onTaken?: (message: Message) => void;
  readonly onGivenUp: () => void;
}

interface Webhook {
  /** It returns at once. */
  deliver(delivery: Delivery): void;
  /** Tries nothing again, and waits a few seconds for what is being sent. */
  close(): Promise<void>;
}

/** `fetch` refuses an address that has them. */
function hasNoCredentials(address: string): boolean {
  const { username, password } = URL.parse(address) ?? {};
  return !username && !password;
}

const Options = z.object({
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address' })
    .refine(hasNoCredentials, 'must hold no user name or password; check the signature instead'),
  secret: z
    .string()
    .regex(
      /^(whsec_)?([A-Za-z\d+/]{4}){8,}([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
      'must hold 24 bytes or more in base64; make one with `openssl rand -base64 32`',
    ),
});

export function openWebhook(receiver: Receiver): Webhook {
  const { url, secret } = parseOption(Options, receiver, 'options_invalid', []);
  const signer = new Signer(secret);
  const inTurn = pLimit(MAX_CONCURRENT_POSTS);
  const pending = new Map<string, Promise<void>>();
  const closing = new AbortController();
  setMaxListeners(MAX_PENDING_DELIVERIES, closing.signal);
  let isClosed = false;

  async function post({ id, type, at, data }: Message): Promise<void> {
    const body = JSON.stringify({ type, timestamp: new Date(at).toISOString(), data });
    const now = new Date();
    const response = await fetch(url, {
      method: 'POST',
      body,
      redirect: 'error',
      signal: AbortSignal.timeout(ATTEMPT_TIMEOUT_MS),
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': signer.sign(id, now, body),
      },
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The receiver answered HTTP ${response.status}.`);
  }

  async function attempt(delivery: Delivery): Promise<void> {
    if (isClosed) throw new Error('The webhook is closed.');
    const message = await delivery.message();
    if (!message) return;
    await post(message);
    delivery.onTaken?.(message);
  }

  function attempts(delivery: Delivery): Promise<void> {
    const { signal } = closing;
    let hasFailed = false;
    function pauseAfter(error: unknown, { retries }: { readonly retries: number }): number {
      const pauseMs = PAUSES_BEFORE_RETRIES_MS[retries];
      if (pauseMs === undefined || signal.aborted) throw error;
      hasFailed = true;
      return pauseMs;
    }
    function next(): Promise<void> {
      if (hasFailed) signal.throwIfAborted();
      return inTurn(attempt, delivery);
    }
    return retrying(next, pauseAfter, { signal, ref: false });
  }

  return {
    deliver(delivery) {
      const { key, onGivenUp } = delivery;
      if (pending.has(key)) return;
      if (pending.size >= MAX_PENDING_DELIVERIES) return onGivenUp();
      const ended = attempts(delivery)
        .catch(onGivenUp)
        .finally(() => pending.delete(key));
      pending.set(key, ended);
    },
    async close() {
      closing.abort();
      await within(Promise.all(pending.values()), { timeoutMs: ATTEMPT_TIMEOUT_MS });
      isClosed = true;
    },
  };
}
