import { randomUUID } from 'node:crypto';
import type { ConversationMessage, ExecutionSessions } from '@tollgate/ports';
import type { ConversationId } from '@tollgate/types';
import type { GatewayClient } from '../client/client.ts';
import { MAX_PAGE_MESSAGES } from '../wire/bodies.ts';
import { ROUTES } from '../wire/routes.ts';
import { countsOf } from './usage.ts';

/** The rest of a reply is left for what surrounds its messages. */
const PAGE_SHARE = 0.9;

/** A conversation that the gateway keeps, and the audit of its model calls. */
export function remoteContext(
  client: GatewayClient,
  conversationId: ConversationId,
  maxResponseBytes: number,
): Pick<ExecutionSessions, 'conversation' | 'contextAudit'> {
  const keyed = (): { idempotencyKey: string } => ({ idempotencyKey: randomUUID() });
  return {
    conversation: {
      async loadRecent(operation, limit) {
        const maxBytes = Math.floor(maxResponseBytes * PAGE_SHARE);
        let messages: readonly ConversationMessage[] = [];
        for (let before: number | undefined; ;) {
          const wanted = Math.min(limit - messages.length, MAX_PAGE_MESSAGES);
          const request = { conversationId, limit: wanted, before, maxBytes };
          const page = await client.call(operation, ROUTES.recentMessages, request);
          messages = [...page.messages, ...messages];
          before = page.next;
          if (before === undefined || page.messages.length === 0 || messages.length >= limit)
            return messages;
        }
      },
      async append(operation, { idempotencyKey, messages }) {
        const request = { conversationId, messages };
        await client.call(operation, ROUTES.appendMessages, request, { idempotencyKey });
      },
    },
    contextAudit: {
      async snapshot(operation, snapshot) {
        await client.call(operation, ROUTES.snapshot, { ...snapshot, conversationId }, keyed());
      },
      async derivation(operation, derivation) {
        await client.call(operation, ROUTES.derivation, { ...derivation, conversationId }, keyed());
      },
      async modelInvocation(operation, invocation) {
        const request = { ...invocation, usage: countsOf(invocation.usage), conversationId };
        await client.call(operation, ROUTES.modelInvocation, request, keyed());
      },
    },
  };
}
