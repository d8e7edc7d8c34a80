import { ConversationId, EventId, ExecutionId, WorkspaceId } from '@tollgate/types';
import { z } from 'zod';
import { Grants, MAX_LEASE_SECONDS } from './rights.ts';

/** The metadata is stored with each span of its batch. */
const MAX_TASK_CHARACTERS = 8192;

const count = z.int().min(0);
const name = z.string().max(1000);
const usage = z.record(name, z.number().optional()).optional();
const paths = z.array(z.string()).readonly();

export const Nothing = z.object({});

export const LEASE_ID_PATTERN = '[0-9a-f-]{36}';

export const Lease = z.object({
  leaseId: z.string().regex(new RegExp(`^${LEASE_ID_PATTERN}$`)),
  expiresAtSeconds: count,
  revision: z.int().min(1),
});

export const OfExecution = z.object({ executionId: ExecutionId });
export const LeaseTerms = OfExecution.extend({ ttlSeconds: z.int().min(1).max(MAX_LEASE_SECONDS) });
export const Establishment = LeaseTerms.extend({ workloadSubject: name, grants: Grants });

/** The lifetime is relative, so that a client whose clock is off still refreshes in time. */
export const Minted = z.object({
  accessToken: z.string().regex(/^[\w.-]+$/),
  expiresInSeconds: count,
});

const setting = z.unknown().optional();

/** Strict, because some providers take fields that choose another model or start paid services. */
export const ChatRequest = z.strictObject({
  model: name,
  stream: z.literal(true),
  messages: z.custom<unknown[]>(Array.isArray),
  tools: z.array(z.looseObject({ type: z.literal('function') })).optional(),
  tool_choice: setting,
  parallel_tool_calls: setting,
  response_format: setting,
  stream_options: setting,
  temperature: setting,
  top_p: setting,
  max_tokens: setting,
  max_completion_tokens: setting,
  stop: setting,
  seed: setting,
});

export const OfConversation = z.object({ conversationId: ConversationId });

export const Snapshot = OfConversation.extend({
  snapshotId: name,
  instructionsDigest: name,
  eventIds: z.array(EventId).readonly(),
  tools: z.array(name).readonly(),
  estimatedTokens: z.number(),
});

export const Derivation = OfConversation.extend({
  eventId: EventId,
  method: z.enum(['model', 'fallback']),
  sourceEventIds: z.array(EventId).readonly(),
});

export const Invocation = OfConversation.extend({
  snapshotId: name,
  purpose: z.enum(['step', 'extraction', 'compaction']),
  model: name,
  usage,
  failureCode: name.optional(),
});

const Span = z.object({
  kind: z.enum(['run', 'model', 'tool']),
  name,
  startedAt: z.number(),
  finishedAt: z.number(),
  status: name,
  /** Subagents share their parent's lease, so only this tells their spans apart. */
  run: z.object({ id: name, sessionId: name }).optional(),
  callId: name.optional(),
  usage,
});

/** An allow-list: parsing drops every other member. */
export const TraceMetadata = z.object({
  workspaceId: WorkspaceId,
  model: name,
  definitionId: name,
  definitionVersion: name,
  task: z
    .record(name, z.string())
    .refine((task) => JSON.stringify(task).length <= MAX_TASK_CHARACTERS),
});

export const Spans = OfExecution.extend({
  metadata: TraceMetadata,
  spans: z.array(Span).max(1000).readonly(),
});

export const OfWorkspace = z.object({ workspaceId: WorkspaceId });
export const AtPath = OfWorkspace.extend({ path: z.string() });
export const Range = AtPath.extend({ maxBytes: count, offsetBytes: count });
export const Extent = AtPath.extend({ recursive: z.boolean(), maxEntries: count });

export const Listing = z.object({
  entries: z
    .array(z.object({ path: z.string(), kind: z.enum(['file', 'folder', 'link']) }))
    .readonly(),
  truncated: z.boolean(),
});

export const Command = OfWorkspace.extend({
  command: z.string(),
  args: z.array(z.string()).readonly(),
  maxOutputBytes: count,
  timeoutMs: z.number().positive().optional(),
  confinement: z.object({ readPaths: paths, writePaths: paths, hosts: paths }),
});

export const CommandResult = z.object({
  exitCode: z.int().nullable(),
  killedBy: z.enum(['timeout', 'abort']).optional(),
  output: z.string(),
  truncated: z.boolean(),
  sandbox: name,
  network: z.boolean(),
});
