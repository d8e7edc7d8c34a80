import type {
  DelegationLease,
  ExecutionScope,
  OperationContext,
  RuntimeBinding,
} from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import type { ExecutionId } from '@tollgate/types';
import type { z } from 'zod';
import { LEASE_ID_PATTERN } from '../wire/bodies.ts';
import type { Lease } from '../wire/bodies.ts';
import { capabilities, MAX_LEASE_SECONDS, WorkspaceAccess } from '../wire/rights.ts';
import type { Grants } from '../wire/rights.ts';

const GRACE_SECONDS = 30;
const REFERENCE = new RegExp(`^agent-infra:(${LEASE_ID_PATTERN}):(.+)$`);

/**
 * Asks for a lease, and puts its expiry on the operation's clock. The reference names its execution,
 * so a mix-up is caught before anything is sent.
 */
export async function receiveLease(
  { executionId, now }: OperationContext,
  ask: (onTime: (gatewayTimeMs: number) => void) => Promise<z.output<typeof Lease>>,
): Promise<DelegationLease> {
  const sentAt = now();
  let aheadMs = 0;
  const { leaseId, expiresAtSeconds, revision } = await ask((gatewayTimeMs) => {
    const receivedAt = now();
    // Where the clocks agree nothing is corrected, so that a repeated request gives an equal lease.
    const agrees = sentAt <= gatewayTimeMs && gatewayTimeMs <= receivedAt;
    aheadMs = agrees ? 0 : gatewayTimeMs - receivedAt;
  });
  return {
    leaseRef: `agent-infra:${leaseId}:${executionId}`,
    expiresAtSeconds: expiresAtSeconds - Math.round(aheadMs / 1000),
    revision,
  };
}

/** The gateway's id for a lease, which must be of the operation's execution. */
export function leaseIdOf(operation: OperationContext, { leaseRef }: DelegationLease): string {
  const [, leaseId, executionId] = REFERENCE.exec(leaseRef) ?? [];
  if (leaseId === undefined)
    throw refusal('invalid', 'DELEGATION_REFERENCE_INVALID', "This is not a gateway's lease.");
  if (executionId === operation.executionId) return leaseId;
  const message = 'This lease belongs to another execution.';
  throw refusal('forbidden', 'DELEGATION_EXECUTION_MISMATCH', message);
}

/** A lease outlasts its operation. One with no deadline gets the TTL, and is renewed. */
export function lifetimeSeconds(operation: OperationContext, ttlSeconds: number): number {
  const remainingMs = operation.remaining();
  if (remainingMs === Infinity) return ttlSeconds;
  const neededSeconds = Math.ceil(remainingMs / 1000) + GRACE_SECONDS;
  return Math.min(Math.max(ttlSeconds, neededSeconds), MAX_LEASE_SECONDS);
}

/** All that an execution asks for. */
export function grantsFor(
  executionId: ExecutionId,
  { model, workspaceId }: RuntimeBinding,
  { conversationId }: ExecutionScope,
): Grants {
  const grants: Grants = {
    'agent-model-infra': [capabilities.model(model)],
    ...(workspaceId !== undefined && {
      workspace: WorkspaceAccess.options.map((access) =>
        capabilities.workspace(workspaceId, access),
      ),
    }),
    'agent-trace-infra': [capabilities.trace(executionId)],
  };
  if (conversationId === undefined) return grants;
  return {
    ...grants,
    'agent-context-infra': [
      capabilities.conversation(conversationId, 'read'),
      capabilities.conversation(conversationId, 'append'),
      capabilities.contextAudit(conversationId),
    ],
  };
}
