export { Credential } from './credential.ts';
export { TollgateError } from './error.ts';
export { RuntimeEvent } from './events.ts';
export type { ChildLink, Ending, EventOf } from './events.ts';
export type {
  Approval,
  CallFacts,
  CapabilityLease,
  Command,
  Decision,
  Doubt,
  Effect,
  Footprint,
  Inheritance,
  Outcome,
  Proposal,
  Quorum,
  RejectionReason,
  Risk,
  Verdict,
} from './governance.ts';
export {
  CallId,
  ConversationId,
  EventId,
  ExecutionId,
  InvocationId,
  LeaseId,
  OperationId,
  RequestId,
  RunId,
  RuntimeInstanceId,
  SessionId,
  TurnId,
  WorkspaceId,
} from './ids.ts';
export { isInvocationSource } from './invocation.ts';
export type {
  Budget,
  Failure,
  InvocationSource,
  Lineage,
  Principal,
  Spending,
} from './invocation.ts';
export type { Json, JsonObject } from './json.ts';
export type {
  AssistantPart,
  Delta,
  FinishReason,
  Message,
  ToolCallPart,
  Usage,
} from './message.ts';
export type { ToolImageReference } from './media.ts';
