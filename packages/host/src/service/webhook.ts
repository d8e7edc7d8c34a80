import { retrying, within } from '@tollgate/ports/internal';
import type { WaitingRequest } from '@tollgate/runtime';
import { parseOption, tenantOf } from '@tollgate/types/internal';
import pLimit from 'p-limit';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';

const PAUSES_BEFORE_RETRIES_MS = [500, 5000, 30_000];
const ATTEMPT_TIMEOUT_MS = 5000;
const MAX_CONCURRENT_POSTS = 16;
const MAX_PENDING_DELIVERIES = 10_000;

const TOLD_OF_CALL = ['id', 'sessionId', 'kind', 'agent', 'tool', 'attributes'] as const;
const TOLD_OF_GROUNDS = ['rules', 'repeats', 'retryOf'] as const;
const TOLD_OF_LIMIT = ['rule', 'amount', 'total', 'max', 'over', 'within', 'timeZone'] as const;

const pick = <Value>(value: Value, keys: readonly (keyof Value)[]): object =>
  Object.fromEntries(keys.map((key) => [key, value[key]]));

/** Where announcements go, and what signs them. */
export interface WebhookOptions {
  readonly url: string;
  /** At least 24 bytes in base64, with or without `whsec_` before them. */
  readonly secret: string;
  /** Hears of an announcement that was given up. The message holds no address. */
  readonly onWarning?: (message: string) => void;
  /** Whose a session is. Defaults to the tenant in its id. */
  readonly tenantOf?: (sessionId: string) => Promise<string | undefined>;
}

/** Announces open requests. */
export interface RequestWebhook {
  /** For the runtime's option of this name. It returns at once, so no run waits for a receiver. */
  readonly onWaiting: (requests: readonly WaitingRequest[]) => void;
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

/**
 * The arguments are left out: a receiver is often a chat room, and can ask the API for them. So is
 * a limit's key, which is often one of them.
 */
function bodyOf(request: WaitingRequest, tenant: string | undefined): string {
  const limits = request.limits?.map((limit) => pick(limit, TOLD_OF_LIMIT));
  const timestamp = new Date(request.openedAt).toISOString();
  const data = { ...pick(request, [...TOLD_OF_CALL, ...TOLD_OF_GROUNDS]), tenant, limits };
  return JSON.stringify({ type: 'request.opened', timestamp, data });
}

/** Posts each open request, signed as Standard Webhooks has it, from whichever process ran it. */
export function requestWebhook(options: WebhookOptions): RequestWebhook {
  const { url, secret } = parseOption(Options, options, 'options_invalid', []);
  const signer = new Webhook(secret);
  const inTurn = pLimit(MAX_CONCURRENT_POSTS);
  const pending = new Map<string, Promise<void>>();
  const state = { isClosing: false, isClosed: false };

  async function post(request: WaitingRequest): Promise<void> {
    if (state.isClosed) throw new Error('The webhook is closed.');
    const id = encodeURI(request.id);
    const body = bodyOf(request, await (options.tenantOf ?? tenantOf)(request.sessionId));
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

  const giveUp = ({ id }: WaitingRequest): void =>
    options.onWarning?.(`The webhook did not take the request ${id}, which is still open.`);

  function pauseAfter(error: unknown, { retries }: { readonly retries: number }): number {
    const pauseMs = PAUSES_BEFORE_RETRIES_MS[retries];
    if (pauseMs === undefined || state.isClosing) throw error;
    return pauseMs;
  }

  function announce(request: WaitingRequest): void {
    if (pending.has(request.id)) return;
    if (pending.size >= MAX_PENDING_DELIVERIES) return giveUp(request);
    const delivery = retrying(() => inTurn(post, request), pauseAfter, { ref: false })
      .catch(() => giveUp(request))
      .finally(() => pending.delete(request.id));
    pending.set(request.id, delivery);
  }

  return {
    onWaiting: (requests) => requests.forEach(announce),
    async close() {
      state.isClosing = true;
      await within(Promise.all(pending.values()), { timeoutMs: ATTEMPT_TIMEOUT_MS });
      state.isClosed = true;
    },
  };
}
