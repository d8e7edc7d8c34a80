import type { ExecutionId, OperationId } from '@tollgate/types';
import { PortFailure } from './failure.ts';

interface OperationTerms {
  readonly operationId: OperationId;
  readonly executionId: ExecutionId;
  /** Unix milliseconds; `Infinity` for none. */
  readonly deadline: number;
  readonly signal: AbortSignal;
  /** The clock that `deadline` is on. It is read once, so a later step of it changes nothing. */
  readonly now?: () => number;
}

/** Identifies and bounds one use of a port. */
export class OperationContext {
  readonly operationId: OperationId;
  readonly executionId: ExecutionId;
  readonly deadline: number;
  /** Aborts on a cancel. It does not follow the deadline: use `remaining` for that. */
  readonly signal: AbortSignal;
  /** The clock of whoever uses the port. */
  readonly now: () => number;
  /** The deadline, on the monotonic clock. */
  readonly #endsAt: number;

  constructor({ operationId, executionId, deadline, signal, now = Date.now }: OperationTerms) {
    this.operationId = operationId;
    this.executionId = executionId;
    this.deadline = deadline;
    this.signal = signal;
    this.now = now;
    this.#endsAt = performance.now() + (deadline - now());
  }

  /**
   * The milliseconds left. Throws once the operation is over, reporting a cancel before a timeout.
   * Its failures are `not_committed`, so call it before acting.
   */
  remaining(): number {
    const commit = 'not_committed';
    if (this.signal.aborted) {
      throw new PortFailure({
        kind: 'canceled',
        code: 'CANCELED',
        message: 'The operation was cancelled.',
        commit,
      });
    }
    const remainingMs = Math.ceil(this.#endsAt - performance.now());
    if (remainingMs <= 0) {
      throw new PortFailure({
        kind: 'timeout',
        code: 'TIMEOUT',
        message: 'The operation ran out of time.',
        commit,
      });
    }
    return remainingMs;
  }
}
