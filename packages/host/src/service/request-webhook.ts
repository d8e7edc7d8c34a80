import type { WaitingRequest } from '@tollgate/runtime';
import { tenantOf } from '@tollgate/types/internal';
import { openWebhook } from './webhook.ts';
import type { Receiver } from './webhook.ts';

const TOLD_OF_CALL = ['id', 'sessionId', 'kind', 'agent', 'tool', 'attributes'] as const;
const TOLD_OF_GROUNDS = ['rules', 'repeats', 'retryOf'] as const;
const TOLD_OF_LIMIT = ['rule', 'amount', 'total', 'max', 'over', 'within', 'timeZone'] as const;

const pick = <Value>(value: Value, keys: readonly (keyof Value)[]): object =>
  Object.fromEntries(keys.map((key) => [key, value[key]]));

/** Where announcements go, and what signs them. */
export interface WebhookOptions extends Receiver {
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

/**
 * The arguments are left out: a receiver is often a chat room, and can ask the API for them. So is
 * a limit's key, which is often one of them.
 */
function toldOf(request: WaitingRequest, tenant: string | undefined): object {
  const limits = request.limits?.map((limit) => pick(limit, TOLD_OF_LIMIT));
  return { ...pick(request, [...TOLD_OF_CALL, ...TOLD_OF_GROUNDS]), tenant, limits };
}

/** Posts each open request, signed as Standard Webhooks has it, from whichever process ran it. */
export function requestWebhook(options: WebhookOptions): RequestWebhook {
  const webhook = openWebhook(options);

  function announce(request: WaitingRequest): void {
    const { id, sessionId, openedAt } = request;
    webhook.deliver({
      key: id,
      async message() {
        const data = toldOf(request, await (options.tenantOf ?? tenantOf)(sessionId));
        return { id: encodeURI(id), type: 'request.opened', at: openedAt, data };
      },
      onGivenUp: () =>
        options.onWarning?.(`The webhook did not take the request ${id}, which is still open.`),
    });
  }

  return { onWaiting: (requests) => requests.forEach(announce), close: () => webhook.close() };
}
