import { randomUUID } from 'node:crypto';
import type { ExecutionSessions } from '@tollgate/ports';
import type { ConversationId } from '@tollgate/types';
import type { GatewayClient } from '../client/client.ts';
import { ROUTES } from '../wire/routes.ts';
import { countsOf } from './usage.ts';

/** A conversation that the gateway keeps, and the audit of its model calls. */
export function remoteContext(
  client: GatewayClient,
  conversationId: ConversationId,
): Pick<ExecutionSessions, 'conversation' | 'contextAudit'> {
  const keyed = (): { idempotencyKey: string } => ({ idempotencyKey: randomUUID() });
  return {
    conversation: {
      async loadRecent(operation, limit) {
        const request = { conversationId, limit };
        return (await client.call(operation, ROUTES.recentMessages, request)).messages;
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
