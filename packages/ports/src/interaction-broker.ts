import type { ExecutionId, Json, OperationId, RequestId } from '@tollgate/types';
import { refusal } from './failure.ts';
import type { OperationContext } from './operation.ts';
import type { InputSubmission } from './session-factory.ts';
import type { InteractionSession } from './sessions.ts';
import { within } from './waiting.ts';

const MAX_PENDING_REQUESTS = 10_000;

interface Pending {
  readonly operationId: OperationId;
  answer?: { readonly value: Json };
  wake?: () => void;
}

/** Pairs questions with their one answer, in memory. */
export class InteractionBroker implements InteractionSession {
  readonly #byExecution = new Map<ExecutionId, Map<RequestId, Pending>>();
  #size = 0;

  async prepare(operation: OperationContext, requestId: RequestId): Promise<void> {
    operation.remaining();
    const requests = this.#byExecution.get(operation.executionId) ?? new Map<RequestId, Pending>();
    if (requests.has(requestId))
      throw refusal('conflict', 'CONFLICT', 'This request is already pending.');
    if (this.#size >= MAX_PENDING_REQUESTS)
      throw refusal('rate_limited', 'RATE_LIMITED', 'Too many requests are pending.');
    this.#byExecution.set(
      operation.executionId,
      requests.set(requestId, { operationId: operation.operationId }),
    );
    this.#size++;
  }

  async wait(operation: OperationContext, requestId: RequestId): Promise<Json> {
    const { executionId, operationId, signal } = operation;
    const pending = this.#find(executionId, operationId, requestId);
    if (pending.wake)
      throw refusal('conflict', 'CONFLICT', 'Someone already waits for this request.');
    const woken = new Promise<void>((resolve) => (pending.wake = resolve));
    try {
      while (!pending.answer) {
        this.#find(executionId, operationId, requestId);
        await within(woken, { timeoutMs: operation.remaining(), signal });
      }
      return pending.answer.value;
    } finally {
      if (this.#byExecution.get(executionId)?.delete(requestId)) this.#size--;
    }
  }

  submit({ executionId, operationId, requestId, value }: InputSubmission): void {
    const pending = this.#find(executionId, operationId, requestId);
    if (pending.answer) throw refusal('conflict', 'CONFLICT', 'This request has been answered.');
    pending.answer = { value };
    pending.wake?.();
  }

  /** Drops the requests of an execution that has ended. */
  forget(executionId: ExecutionId): void {
    const requests = this.#byExecution.get(executionId);
    if (!requests) return;
    this.#byExecution.delete(executionId);
    this.#size -= requests.size;
    for (const { wake } of requests.values()) wake?.();
  }

  #find(executionId: ExecutionId, operationId: OperationId, requestId: RequestId): Pending {
    const pending = this.#byExecution.get(executionId)?.get(requestId);
    if (pending?.operationId === operationId) return pending;
    throw refusal(
      'not_found',
      'NOT_FOUND',
      'No such request is pending in this execution and operation.',
    );
  }
}
