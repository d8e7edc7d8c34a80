export { Credential } from './credential.ts';
export { messageOf, OptionError, parseOption, TollgateError } from './error.ts';
export { EVENT_FORMAT, RuntimeEvent } from './events.ts';
export type { ChildLink, Ending, EventBody, EventOf, OpenedRequest, TurnTerms } from './events.ts';
export { Decision, Effect, Risk } from './governance.ts';
export type {
  Approval,
  CallFacts,
  CapabilityLease,
  Command,
  Doubt,
  Footprint,
  Inheritance,
  Outcome,
  Proposal,
  Quorum,
  RejectionReason,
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
export { InboxEntry } from './inbox.ts';
export type { Answer } from './inbox.ts';
export {
  InvocationSource,
  isInvocationSource,
  Lineage,
  Orchestration,
  Quote,
} from './invocation.ts';
export type { Budget, Failure, Principal, Spending } from './invocation.ts';
export { isJsonObject } from './json.ts';
export type { Json, JsonObject } from './json.ts';
export type { AssistantPart, Delta, FinishReason, ToolCallPart, Usage } from './message.ts';
export { Message } from './message.ts';
export type { AttachmentReference, MediaReference, ToolImageReference } from './media.ts';
