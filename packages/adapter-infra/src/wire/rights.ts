import { listOf } from '@tollgate/types/internal';
import { z } from 'zod';

/** The service that a token is for. It opens no route of another. */
export const Audience = z.enum([
  'agent-model-infra',
  'workspace',
  'agent-trace-infra',
  'agent-context-infra',
]);
export type Audience = z.infer<typeof Audience>;

/** Capabilities, by the audience that honours them. */
export const Grants = z.partialRecord(
  Audience,
  listOf(z.string().max(300), 16).refine((granted) => granted.length > 0),
);
export type Grants = z.infer<typeof Grants>;

/** What may be done to a workspace. */
export const WorkspaceAccess = z.enum(['read', 'write', 'execute']);
export type WorkspaceAccess = z.infer<typeof WorkspaceAccess>;

/** The spelling of each capability. */
export const capabilities = {
  model: (name: string): string => `model-profile:${name}:invoke`,
  workspace: (id: string, access: WorkspaceAccess): string => `workspace:${id}:${access}`,
  trace: (executionId: string): string => `trace:${executionId}:write`,
  conversation: (id: string, access: 'read' | 'append'): string => `conversation:${id}:${access}`,
  contextAudit: (conversationId: string): string => `context-audit:${conversationId}:write`,
};

/** No lease is asked for, or given, for longer than this. */
export const MAX_LEASE_SECONDS = 7 * 24 * 60 * 60;
