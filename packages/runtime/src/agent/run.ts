import { setMaxListeners } from 'node:events';
import type { Capability, DelegationLease, InboxGuard } from '@tollgate/ports';
import { sha256 } from '@tollgate/toolset/internal';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import type { Budget, Delta, Failure, SessionId } from '@tollgate/types';
import type { SessionStore } from '../journal/session-store.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { present } from '../state/call.ts';
import type { SessionState, Turn } from '../state/state.ts';
import { RequestMedia } from './media/request-media.ts';
import { Operations } from './operations.ts';
import type { CheckedRequest } from './request.ts';

export const ABORTED: Failure = {
  class: 'aborted',
  message: 'The run was aborted.',
  terminalStatus: 'aborted',
};
const CANCELLED: Failure = {
  class: 'cancelled',
  message: 'The run was cancelled.',
  terminalStatus: 'cancelled',
};

/** What a child has from the run that delegated to it. */
export interface Parent {
  readonly run: Run;
  readonly capability: Capability;
  readonly budget: Budget;
}

interface RunTerms {
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
  readonly startedAt: number;
  readonly parent?: Parent;
  readonly onDelta?: (delta: Delta) => void;
}

/** One run in progress: its claim, its place among parents, and whether it has been told to stop. */
export class Run {
  readonly writer: SessionWriter;
  readonly store: SessionStore;
  readonly state: SessionState;
  readonly turn: Turn;
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
  readonly startedAt: number;
  readonly parent: Parent | undefined;
  readonly signal: AbortSignal;
  readonly operations: Operations;
  readonly operation: Operations['begin'];
  readonly media: RequestMedia;
  /** Why the run must end, once it must. */
  stopReason: Failure | undefined;
  /** The execution's lease, if it is one that expires. Subagents work under it too. */
  borrowedLease: DelegationLease | undefined;
  /** The inboxes whose news could free a waiting call, as last seen: this, parents' and children's. */
  readonly waitingOn = new Map<SessionId, InboxGuard>();

  readonly #controller = new AbortController();
  readonly #listener: ((delta: Delta) => void) | undefined;
  #lastDelta = { after: '', index: 0 };

  constructor(writer: SessionWriter, { request, output, startedAt, parent, onDelta }: RunTerms) {
    this.writer = writer;
    this.store = writer.store;
    this.state = writer.state;
    this.turn = present(writer.state.turn, 'turn');
    this.request = request;
    this.output = output;
    this.startedAt = startedAt;
    this.parent = parent;
    this.#listener = onDelta;
    this.signal = this.#controller.signal;
    const { executionId } = present(this.turn.run, 'run');
    const part = sha256(this.turn.lastEvent.id).slice(0, 12);
    this.operations = new Operations(executionId, part, this.signal, writer.now);
    this.operation = this.operations.begin;
    this.media = new RequestMedia(this.store.blobs, this.state.sessionId, this.turn.images);
    // Each running call listens, and `maxParallelCalls` is their bound.
    setMaxListeners(0, this.signal);
    writer.above = parent?.run.writer;
    writer.watch(() => this.turn.cancelRequested && this.stop(CANCELLED));
  }

  readonly onDelta = (delta: Delta): void => {
    this.#listener?.(delta);
    const after = this.turn.lastEvent.id;
    const index = after === this.#lastDelta.after ? this.#lastDelta.index + 1 : 0;
    this.#lastDelta = { after, index };
    this.store.live.publish(this.state.sessionId, { delta, after, index });
  };

  stop(reason: Failure): void {
    this.stopReason ??= reason;
    this.#controller.abort();
  }

  /** Whether a correction is waiting here or above. While one is, only reads start. */
  get isSteered(): boolean {
    return this.state.steering.size > 0 || this.parent?.run.isSteered === true;
  }
}
