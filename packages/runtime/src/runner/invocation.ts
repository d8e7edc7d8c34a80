import type { CompiledSchema } from '@tollgate/toolset/internal';
import type {
  CallId,
  Delta,
  ExecutionId,
  Inheritance,
  RuntimeEvent,
  SessionId,
  Speaker,
} from '@tollgate/types';
import type { Stamp } from '../journal/session-writer.ts';
import type { Attached } from '../media/attachments.ts';
import type { Carried } from '../media/carried.ts';
import type { Setup } from '../setup/setup.ts';
import type { SessionState } from '../state/state.ts';
import type { CheckedRequest } from './request.ts';
import type { RunResult } from './result.ts';
import type { Parentage } from './run.ts';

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
    readonly inherits: Inheritance;
    readonly speakers: readonly Speaker[];
    /** Those of the message that its parent is answering. */
    readonly attachments: Carried;
    /** The parent's, if it works on borrowed rights: the child has no others. */
    readonly executionId: ExecutionId | undefined;
  };
  /** The run only winds down a cancelled turn, so it needs no rights. */
  readonly windsDown?: boolean;
}

/** Hears each delta as it comes, and each event once it is durable. */
export type Listener = (item: RuntimeEvent | Delta) => void;

export interface Circumstances {
  readonly startedAt: number;
  /** The run stops when any of these aborts. */
  readonly signals: readonly AbortSignal[];
  readonly listener?: Listener;
  readonly parent?: Parentage;
  /** The run only winds down a cancelled turn, so others may wait for its claim. */
  readonly brief?: boolean;
  /** Sees the claimed session before anything is recorded, and throws to refuse. */
  readonly precondition?: (state: SessionState) => Promise<void>;
}

export interface Invoked {
  readonly result: RunResult;
  readonly state: SessionState;
}

/** The way into a session, which a run takes again for each of its children. */
export type Invoke = (
  setup: Setup,
  sessionId: SessionId,
  invocation: Invocation,
  circumstances: Circumstances,
) => Promise<Invoked>;
