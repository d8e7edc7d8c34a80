import { z } from 'zod';

/** Visible characters only, so that an id is safe to print and cannot pass for another. */
const visibleText = (maxLength: number): z.ZodString =>
  z
    .string()
    .max(maxLength)
    .regex(/^[^\p{C}\p{Z}]+$/u, 'must not be empty or hold spaces or control characters');

const id = visibleText(200);

/** A conversation with one agent, and the journal that records it. */
export const SessionId = id.brand<'SessionId'>();
export type SessionId = z.infer<typeof SessionId>;

/** The ids that begin so are kept for automations. What a session is, its own record says. */
export const AUTOMATION_IDS = 'automation:';

/** That of the notes in which automations keep their records. */
export const AUTOMATION_TOPIC = 'automation.v1';

/** One request from a caller. It holds one or more runs. */
export const InvocationId = id.brand<'InvocationId'>();
export type InvocationId = z.infer<typeof InvocationId>;

/** One attempt to advance a turn. Each resume is a new run. */
export const RunId = id.brand<'RunId'>();
export type RunId = z.infer<typeof RunId>;

/** One user message and the work that it causes. */
export const TurnId = id.brand<'TurnId'>();
export type TurnId = z.infer<typeof TurnId>;

/** One event in a journal. */
export const EventId = id.brand<'EventId'>();
export type EventId = z.infer<typeof EventId>;

/** The span for which a run holds its model, workspace and other sessions. */
export const ExecutionId = id.brand<'ExecutionId'>();
export type ExecutionId = z.infer<typeof ExecutionId>;

/** One use of a port. */
export const OperationId = id.brand<'OperationId'>();
export type OperationId = z.infer<typeof OperationId>;

/** One tool call. The runtime mints it; a provider's own id only rides along. */
export const CallId = id.brand<'CallId'>();
export type CallId = z.infer<typeof CallId>;

/** A message history that is kept outside the journal and may span sessions. */
export const ConversationId = id.brand<'ConversationId'>();
export type ConversationId = z.infer<typeof ConversationId>;

/** The files that an agent works on. */
export const WorkspaceId = id.brand<'WorkspaceId'>();
export type WorkspaceId = z.infer<typeof WorkspaceId>;

/** A deployed agent, which a binding resolver maps to a model and a workspace. */
export const RuntimeInstanceId = id.brand<'RuntimeInstanceId'>();
export type RuntimeInstanceId = z.infer<typeof RuntimeInstanceId>;

/** The right to start one call, once. */
export const LeaseId = id.brand<'LeaseId'>();
export type LeaseId = z.infer<typeof LeaseId>;

/** Something that a person is asked. It is longer than other ids because it holds a session's. */
export const RequestId = visibleText(401).brand<'RequestId'>();
export type RequestId = z.infer<typeof RequestId>;
