import type {
  CallId,
  ChildLink,
  EventId,
  Failure,
  Inheritance,
  Json,
  Lineage,
  Message,
  RequestId,
  Spending,
  Usage,
} from '@tollgate/types';
import type { Capability } from './capability.ts';
import type { OperationContext } from './operation.ts';

/** A message of a conversation. It taints the session that reads it, unless `tainted` is `false`. */
export type ConversationMessage = Message & {
  readonly tainted?: boolean;
  /** Where its files are. If a store does not give this back, later sessions have only descriptions. */
  readonly attachments?: Json;
};

/** A message history that outlives sessions. */
export interface ConversationSession {
  /** The newest messages, oldest first. Fewer than `limit` says that there are no more. */
  loadRecent(operation: OperationContext, limit: number): Promise<readonly ConversationMessage[]>;
  /** A batch whose key has been seen before is ignored. */
  append(
    operation: OperationContext,
    batch: { readonly idempotencyKey: string; readonly messages: readonly ConversationMessage[] },
  ): Promise<void>;
}

/** What was assembled for one model call. */
export interface ContextSnapshot {
  readonly snapshotId: string;
  readonly instructionsDigest: string;
  /** The event behind each message, in order. */
  readonly eventIds: readonly EventId[];
  readonly tools: readonly string[];
  readonly estimatedTokens: number;
}

/** How a summary came to stand for earlier events. */
export interface ContextDerivation {
  readonly eventId: EventId;
  readonly method: 'model' | 'fallback';
  readonly sourceEventIds: readonly EventId[];
}

/** One model call, and how it went. */
export interface ModelInvocation {
  readonly snapshotId: string;
  readonly purpose: 'step' | 'extraction' | 'compaction';
  readonly model: string;
  readonly usage?: Usage;
  readonly failureCode?: string;
}

/** A record of what each model call was shown, and why. */
export interface ContextAuditSession {
  snapshot(operation: OperationContext, snapshot: ContextSnapshot): Promise<void>;
  derivation(operation: OperationContext, derivation: ContextDerivation): Promise<void>;
  modelInvocation(operation: OperationContext, invocation: ModelInvocation): Promise<void>;
}

interface TracedRun {
  readonly id: string;
  readonly sessionId: string;
  readonly agent: string;
  readonly startedAt: number;
  /** Where its turn began, as `begin` gave it, perhaps in another process. */
  readonly origin?: string;
  /** An engine runs it, and no caller waits. */
  readonly isUnattended?: boolean;
  /** For a subagent: the run that delegated to it. */
  readonly parent?: TracedRun;
}

/** A finished piece of work. It holds no content. A run's own span comes after all the others. */
export interface TraceSpan {
  /** `submit` stores a turn for an engine. `ask` opens a request, and `wait` lasts until that closes. */
  readonly kind: 'submit' | 'run' | 'model' | 'tool' | 'ask' | 'wait';
  readonly name: string;
  readonly startedAt: number;
  readonly finishedAt: number;
  readonly status: string;
  /** The run that it is, or is part of. */
  readonly run?: TracedRun;
  readonly sessionId?: string;
  /** Where its call last asked a person, as `begin` gave it, or with no run where its turn began. */
  readonly origin?: string;
  readonly callId?: string;
  /** The policy's word on its call, and who then decided. */
  readonly gate?: {
    readonly decision: string;
    readonly rules: readonly string[];
    readonly approvers?: readonly string[];
    readonly deniedBy?: string;
  };
  readonly request?: {
    readonly id: string;
    readonly kind: string;
    readonly answeredBy?: readonly string[];
  };
  readonly provider?: string;
  readonly finishReason?: string;
  readonly usage?: Usage;
  /** A model call's, or for a run its whole turn's so far. */
  readonly cost?: number;
}

/** Traces may be lost, and never fail a run. */
export interface TraceSession {
  /**
   * Hears of a run, a submission or an asking before it is appended. A trace that can link spans gives
   * this one's W3C `traceparent`, which is stored with the session and comes back as an `origin`.
   */
  begin?(span: TraceSpan): string | undefined;
  append(operation: OperationContext, spans: readonly TraceSpan[]): Promise<void>;
}

/** Questions for flows that hold their process open. The built-in loop waits through the inbox. */
export interface InteractionSession {
  /** Call this before anyone can see the question, so that no answer is too early. */
  prepare(operation: OperationContext, requestId: RequestId): Promise<void>;
  wait(operation: OperationContext, requestId: RequestId): Promise<Json>;
}

/** A child to start, or to go on with if its session exists. */
export interface SubagentRequest extends ChildLink {
  /** The parent's call that the child serves. */
  readonly callId: CallId;
  readonly lineage: Lineage;
  /** The parent's. The child gets no more. */
  readonly capability: Capability;
  readonly inherits: Inheritance;
}

/** Where a child stands. */
export interface SubagentResult {
  readonly status: 'completed' | 'failed' | 'waiting';
  readonly finalOutput?: string;
  readonly failure?: Failure;
  /** One line for each action that the child started. */
  readonly actions: readonly string[];
  /** The last event of the child's run. */
  readonly lastEventId: EventId;
  readonly spent: Spending;
  readonly inherits: Inheritance;
}

/** Runs child sessions. */
export interface SubagentSession {
  execute(operation: OperationContext, request: SubagentRequest): Promise<SubagentResult>;
}

/** The agent's instructions, and a digest that names this version of them. */
export interface ResourceSession {
  load(
    operation: OperationContext,
  ): Promise<{ readonly instructions: string; readonly digest: string }>;
}
