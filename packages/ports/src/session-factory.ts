import type {
  ConversationId,
  Credential,
  ExecutionId,
  Json,
  OperationId,
  RequestId,
  RuntimeInstanceId,
  SessionId,
  WorkspaceId,
} from '@tollgate/types';
import type { ModelSession } from './model.ts';
import type { OperationContext } from './operation.ts';
import type {
  ContextAuditSession,
  ConversationSession,
  InteractionSession,
  ResourceSession,
  SubagentSession,
  TraceSession,
} from './sessions.ts';
import type { WorkspaceSession } from './workspace.ts';

/** Everything outside the process that one execution may use. */
export interface ExecutionSessions {
  readonly model: ModelSession;
  readonly conversation: ConversationSession;
  readonly contextAudit: ContextAuditSession;
  readonly workspace: WorkspaceSession;
  readonly trace: TraceSession;
  readonly interaction: InteractionSession;
  readonly subagent: SubagentSession;
  readonly resources: ResourceSession;
}

/** What an execution is for. */
export interface ExecutionScope {
  readonly agent: string;
  readonly runtimeInstanceId?: RuntimeInstanceId;
  readonly conversationId?: ConversationId;
}

/** A caller's rights, lent to one execution. It authenticates nothing alone, so it may be stored. */
export interface DelegationLease {
  readonly leaseRef: string;
  /** On the clock of the operation that got it, whatever its lender's clock says. */
  readonly expiresAtSeconds: number;
  readonly revision: number;
}

/** What the runtime brings to an execution's sessions. A subagent has its parent's lease. */
export interface ExecutionLinks {
  readonly lease: DelegationLease;
  readonly childRunner?: SubagentSession;
  /** The instructions that the runtime was given for this agent, if any. */
  readonly instructions?: string;
  /** The session that it works for. For a subagent, that is the one at the top. */
  readonly rootSessionId?: SessionId;
}

/** The answer to a question that an interaction session has prepared. All three ids must match. */
export interface InputSubmission {
  readonly executionId: ExecutionId;
  readonly operationId: OperationId;
  readonly requestId: RequestId;
  readonly value: Json;
}

/** Gives each execution its sessions, whether they are local or behind a gateway. */
export interface ExecutionSessionFactory {
  /** The caller's credential is used once, here, and never stored. */
  establishDelegation(
    operation: OperationContext,
    scope: ExecutionScope,
    credential?: Credential,
  ): Promise<DelegationLease>;
  create(
    operation: OperationContext,
    scope: ExecutionScope,
    links: ExecutionLinks,
  ): Promise<ExecutionSessions>;
  submitInput(operation: OperationContext, input: InputSubmission): Promise<void>;
  renewDelegation(operation: OperationContext, lease: DelegationLease): Promise<DelegationLease>;
  revokeDelegation(operation: OperationContext, lease: DelegationLease): Promise<void>;
}

/** What a deployed agent is made of. */
export interface RuntimeBinding {
  readonly agentId: string;
  readonly runtimeType: string;
  readonly model: string;
  /** With none, the agent has no workspace. */
  readonly workspaceId?: WorkspaceId;
  readonly definitionId: string;
  readonly definitionVersion: string;
  readonly definitionDigest?: string;
  readonly metadata: Readonly<Record<string, string>>;
}

/** Finds the binding of a runtime instance. */
export interface BindingResolver {
  resolve(operation: OperationContext, id: RuntimeInstanceId): Promise<RuntimeBinding>;
}
