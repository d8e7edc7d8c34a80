import { setMaxListeners } from 'node:events';
import { OperationContext } from '@tollgate/ports';
import type { Capability, DelegationLease, InboxGuard } from '@tollgate/ports';
import { sha256 } from '@tollgate/toolset/internal';
import type { CompiledSchema } from '@tollgate/toolset/internal';
import type { Budget, Delta, ExecutionId, Failure, OperationId, SessionId } from '@tollgate/types';
import { journalInvalid } from '../journal/session-store.ts';
import { sameGuards } from '../journal/session-writer.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import { RequestMedia } from '../media/request-media.ts';
import type { Setup } from '../setup/setup.ts';
import { present } from '../state/state.ts';
import type { SessionState, Turn } from '../state/state.ts';
import type { CheckedRequest } from './request.ts';

const AFTERMATH_TIMEOUT_MS = 10_000;
const NEVER_ABORTED = new AbortController().signal;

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
export interface Parentage {
  readonly run: Run;
  readonly capability: Capability;
  readonly budget: Budget;
}

interface RunTerms {
  readonly setup: Setup;
  readonly writer: SessionWriter;
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
  readonly startedAt: number;
  readonly parent: Parentage | undefined;
  readonly onDelta: ((delta: Delta) => void) | undefined;
}

/** One run in progress: its claim, its place among parents, and whether it has been told to stop. */
export class Run {
  readonly setup: Setup;
  readonly writer: SessionWriter;
  readonly state: SessionState;
  readonly turn: Turn;
  readonly request: CheckedRequest;
  readonly output: CompiledSchema | undefined;
  readonly startedAt: number;
  readonly parent: Parentage | undefined;
  readonly executionId: ExecutionId;
  readonly signal: AbortSignal;
  readonly media: RequestMedia;
  /** Why the run must end, once it must. */
  stopReason: Failure | undefined;
  /** The execution's lease, if it is one that expires. Subagents work under it too. */
  borrowedLease: DelegationLease | undefined;
  /** The inboxes whose news could free a waiting call, as last seen: this, parents' and children's. */
  readonly waitingOn = new Map<SessionId, InboxGuard>();

  readonly #controller = new AbortController();
  /** An execution can span several runs, and no two of its operations may share an id. */
  readonly #operationPrefix: string;
  #operations = 0;
  readonly #listener: ((delta: Delta) => void) | undefined;
  #lastDelta = { after: '', index: 0 };

  constructor({ setup, writer, request, output, startedAt, parent, onDelta }: RunTerms) {
    this.setup = setup;
    this.writer = writer;
    this.state = writer.state;
    this.turn = present(writer.state.turn, 'turn');
    this.request = request;
    this.output = output;
    this.startedAt = startedAt;
    this.parent = parent;
    this.#listener = onDelta;
    this.executionId = present(this.turn.run, 'run').executionId;
    this.#operationPrefix = `${this.executionId}.${sha256(this.turn.lastEventId).slice(0, 12)}`;
    this.media = new RequestMedia(this.state, this.turn, setup.store.journal.blobs);
    this.signal = this.#controller.signal;
    // Each running call listens, and `maxParallelCalls` is their bound.
    setMaxListeners(0, this.signal);
  }

  readonly onDelta = (delta: Delta): void => {
    this.#listener?.(delta);
    const after = this.turn.lastEventId;
    const index = after === this.#lastDelta.after ? this.#lastDelta.index + 1 : 0;
    this.#lastDelta = { after, index };
    this.setup.store.live.publish(this.state.sessionId, { delta, after, index });
  };

  stop(reason: Failure): void {
    if (this.stopReason) return;
    this.stopReason = reason;
    this.#controller.abort();
  }

  operation(
    signal = this.signal,
    deadline = Infinity,
    executionId = this.executionId,
  ): OperationContext {
    const operationId = `${this.#operationPrefix}.${++this.#operations}` as OperationId;
    return new OperationContext({
      operationId,
      executionId,
      deadline,
      signal,
      now: this.setup.now,
    });
  }

  /** For work that must go on after the run has been told to stop. */
  aftermath(executionId = this.executionId): OperationContext {
    return this.operation(NEVER_ABORTED, this.setup.now() + AFTERMATH_TIMEOUT_MS, executionId);
  }

  /** Whether a correction is waiting here or above. While one is, only reads start. */
  get isSteered(): boolean {
    return this.state.steering.size > 0 || this.parent?.run.isSteered === true;
  }

  /** Holds for as long as nothing is sent to this session, or to one above it. */
  guards(): InboxGuard[] {
    const { sessionId, inboxSequence } = this.state;
    return [{ sessionId, inboxSequence }, ...(this.parent?.run.guards() ?? [])];
  }

  /** Reads this session's inbox and those above it, and heeds a cancel. */
  async catchUp(): Promise<void> {
    await this.parent?.run.catchUp();
    await this.writer.drain();
    if (this.turn.cancelRequested) this.stop(CANCELLED);
  }

  /** The same, where a commit is due anyway: that can show that there is nothing to read. */
  async flushAndCatchUp(): Promise<void> {
    if (!(await this.writer.flushAndCheck(this.guards()))) return this.catchUp();
    if (this.turn.cancelRequested) this.stop(CANCELLED);
  }

  /** Reads what made a store refuse a commit under these guards. There must be something. */
  async catchUpPast(refused: readonly InboxGuard[]): Promise<void> {
    await this.catchUp();
    if (!sameGuards(refused, this.guards())) return;
    await this.#checkNotTakenOver();
    const message = 'An inbox entry was accepted, and has been removed.';
    throw journalInvalid(this.state.sessionId, { code: 'inbox_sequence_broken', message });
  }

  async #checkNotTakenOver(): Promise<void> {
    await this.writer.checkNotTakenOver();
    if (this.parent) await this.parent.run.#checkNotTakenOver();
  }
}
