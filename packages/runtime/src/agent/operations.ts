import { OperationContext } from '@tollgate/ports';
import type { ExecutionId, OperationId } from '@tollgate/types';

const AFTERMATH_TIMEOUT_MS = 10_000;
const NEVER_ABORTED = new AbortController().signal;

/** Makes the contexts under which one execution uses its ports. No two share an id. */
export class Operations {
  readonly executionId: ExecutionId;
  readonly signal: AbortSignal;
  readonly now: () => number;
  readonly #prefix: string;
  #count = 0;

  /** An execution can span several runs, each of which gives a `part` of its own. */
  constructor(executionId: ExecutionId, part: string, signal: AbortSignal, now: () => number) {
    this.executionId = executionId;
    this.signal = signal;
    this.now = now;
    this.#prefix = `${executionId}.${part}`;
  }

  readonly begin = (
    signal = this.signal,
    deadline = Infinity,
    executionId = this.executionId,
  ): OperationContext => {
    const operationId = `${this.#prefix}.${++this.#count}` as OperationId;
    return new OperationContext({ operationId, executionId, deadline, signal, now: this.now });
  };

  /** For work that must go on after the execution has been told to stop. */
  aftermath(executionId?: ExecutionId): OperationContext {
    return this.begin(NEVER_ABORTED, this.now() + AFTERMATH_TIMEOUT_MS, executionId);
  }
}
