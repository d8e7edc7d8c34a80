export { Credential } from './credential.ts';
export { messageOf, OptionError, parseOption, TollgateError } from './error.ts';
export { EVENT_FORMAT, EventBody, RuntimeEvent } from './events.ts';
export type { ChildLink, Ending, EventOf, OpenedRequest, TurnTerms } from './events.ts';
export { Decision, Effect, Outcome, Risk, Verdict } from './governance.ts';
export type {
  Approval,
  CallFacts,
  CapabilityLease,
  Command,
  Doubt,
  Footprint,
  Inheritance,
  Proposal,
  Quorum,
  RejectionReason,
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
  Failure,
  InvocationSource,
  isInvocationSource,
  Lineage,
  Orchestration,
  Principal,
  Quote,
} from './invocation.ts';
export type { Budget, Spending } from './invocation.ts';
export { isJsonObject } from './json.ts';
export type { Json, JsonObject } from './json.ts';
export type { AssistantPart, Delta, FinishReason, ToolCallPart } from './message.ts';
export { Message, Usage } from './message.ts';
export type { AttachmentReference, MediaReference, ToolImageReference } from './media.ts';
export { expandVariables } from './variables.ts';
