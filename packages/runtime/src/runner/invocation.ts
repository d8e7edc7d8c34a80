import { sha256 } from '@tollgate/toolset/internal';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import { InvocationId, RunId, SessionId, TurnId } from '@tollgate/types';
import type {
  CallId,
  Delta,
  ExecutionId,
  Inheritance,
  RuntimeEvent,
  SessionOrigin,
  Speaker,
} from '@tollgate/types';
import type { Attached } from '../agent/media/attachments.ts';
import type { Carried } from '../agent/media/carried.ts';
import type { CheckedRequest, RunRequest } from '../agent/request.ts';
import type { Parent } from '../agent/run.ts';
import type { Providers } from '../journal/session-store.ts';
import type { Stamp } from '../journal/session-writer.ts';
import type { SessionState } from '../state/state.ts';

/** A request, on its way to becoming a run. */
export interface Invocation {
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
  /** The request's ids, minted where it gave none. A resume uses only `runId`. */
  readonly stamp: Stamp;
  readonly agent: string;
  readonly attached?: Attached;
  /** The turn is only stored, and an engine will run it. */
  readonly isDeferred?: true;
  /** For a subagent. */
  readonly delegation?: {
    readonly callId: CallId;
    readonly origin: SessionOrigin | undefined;
    readonly inherits: Inheritance;
    readonly speakers: readonly Speaker[];
    /** Those of the message that its parent is answering. */
    readonly attachments: Carried;
    /** The parent's, if it works on borrowed rights: the child has no others. */
    readonly executionId: ExecutionId | undefined;
  };
  /** The run only winds down a cancelled turn, so it needs no rights, and others wait for it. */
  readonly windsDown?: boolean;
}

/** Hears each delta as it comes, and each event once it is durable. */
export type Listener = (item: RuntimeEvent | Delta) => void;

/** How a run is watched and stopped. */
export interface Supervision {
  readonly startedAt: number;
  /** The run stops when any of these aborts. */
  readonly signals: readonly AbortSignal[];
  readonly listener?: Listener;
  readonly parent?: Parent;
  /** Sees the claimed session before anything is recorded, and throws to refuse. */
  readonly precondition?: (state: SessionState) => Promise<void>;
}

/** The request's ids, minted where it has none that is valid. */
export function idsOf(
  { newId }: Providers,
  request: RunRequest,
): { readonly sessionId: SessionId; readonly stamp: Stamp } {
  const invocationId = InvocationId.safeParse(request.invocationId).data;
  // A repeated invocation must find its session again, even if it names none.
  const newSessionId = (): string =>
    invocationId ? sha256(`session of ${invocationId}`).slice(0, 20) : newId();
  return {
    sessionId: SessionId.safeParse(request.sessionId).data ?? (newSessionId() as SessionId),
    stamp: {
      invocationId: invocationId ?? (newId() as InvocationId),
      runId: RunId.safeParse(request.runId).data ?? (newId() as RunId),
      turnId: TurnId.safeParse(request.turnId).data ?? (newId() as TurnId),
      branch: request.branch,
    },
  };
}
