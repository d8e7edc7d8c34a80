import { HEADERS } from '@tollgate/adapter-infra/internal';
import { OperationContext } from '@tollgate/ports';
import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import type { ExecutionId, OperationId } from '@tollgate/types';
import type { Call } from './call.ts';
import { invalid, Refusal } from './refusal.ts';

const DEFAULT_TIMEOUT_MS = 600_000;
const LEASE_CHECK_MS = 500;

function timeoutMsOf({ request }: Call): number {
  const header = request.header(HEADERS.timeoutMs);
  if (header === undefined) return DEFAULT_TIMEOUT_MS;
  if (/^\d+$/.test(header)) return Math.min(Number(header), MAX_TIMER_MS);
  throw invalid(`${HEADERS.timeoutMs} must be a whole number of milliseconds.`);
}

/**
 * Does work that may take long. It is cancelled when the deadline passes, the client hangs up or the
 * delegation ends, so a revocation also stops a stream or a command in progress.
 */
export async function whileWanted<Value>(
  call: Call,
  work: (operation: OperationContext) => Promise<Value>,
): Promise<Value> {
  const timeoutMs = timeoutMsOf(call);
  const controller = new AbortController();
  const hangUp = (): void => controller.abort(new Refusal(499, 'CANCELED', 'The client has left.'));
  const timeOut = (): void =>
    controller.abort(new Refusal(504, 'TIMEOUT', 'The deadline passed.', { retryable: true }));
  const checkLease = (): void => {
    try {
      call.delegation();
    } catch {
      // Not 403, which would say that nothing was done.
      controller.abort(new Refusal(410, 'FORBIDDEN', 'The delegation ended during this call.'));
    }
  };
  const timers = [setTimeout(timeOut, timeoutMs), setInterval(checkLease, LEASE_CHECK_MS)];
  if (call.response.once('close', hangUp).destroyed) hangUp();
  try {
    return await work(
      new OperationContext({
        operationId: call.id as OperationId,
        executionId: call.actor.executionId as ExecutionId,
        deadline: Date.now() + timeoutMs,
        signal: controller.signal,
      }),
    );
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    for (const timer of timers) clearTimeout(timer);
    call.response.off('close', hangUp);
  }
}
