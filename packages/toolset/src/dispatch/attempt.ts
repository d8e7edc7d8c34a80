import { within } from '@tollgate/ports/internal';
import type { PreparedCall } from './prepared-call.ts';
import type { Lease } from '../gate/lease.ts';
import { handlerContext, refusal } from './context.ts';
import type { CallEnvironment } from './context.ts';
import type { HandlerContext } from './handler.ts';

/** A command that is killed and seen to die has a known outcome, which is worth a short wait. */
const KILL_GRACE_MS = 3000;

/** How a handler's promise settled. */
export type Settled<Value> =
  { readonly value: Value } | { readonly error: unknown; readonly isFromService: boolean };

/** The handler was told to stop, and may be running still. */
export interface Interrupted<Value> {
  readonly interruptedBy: 'timeout' | 'abort';
  readonly late: Promise<Settled<Value>>;
}

/**
 * Runs handler code until it settles, times out or is aborted. Its services stop working at that
 * moment, so nothing that it leaves behind can act through them.
 */
export async function runAttempt<Value>(
  call: PreparedCall,
  environment: CallEnvironment,
  lease: Lease | undefined,
  body: (context: HandlerContext) => Value | Promise<Value>,
  timeoutMs: number = call.valid.entry.timeoutMs,
): Promise<Settled<Value> | Interrupted<Value>> {
  const startedAt = performance.now();
  const leftMs = (): number => timeoutMs - Math.floor(performance.now() - startedAt);
  const serviceErrors: unknown[] = [];
  // Node makes a controller's signal on first use, which most handlers never get to.
  const controller = new AbortController();
  let isOver = false;
  const context = handlerContext(call, environment, {
    signal: () => controller.signal,
    begin() {
      if (isOver || environment.signal.aborted || lease?.revoked)
        throw refusal('lease_revoked', 'This call is over, or its lease was revoked.');
      return environment.operation(controller.signal, environment.now() + leftMs());
    },
    isApproved: lease?.terms.grantedBy.kind === 'person',
    onServiceError: (error) => void serviceErrors.push(error),
  });

  const settling = (async (): Promise<Settled<Value>> => {
    try {
      return { value: await body(context) };
    } catch (error) {
      return { error, isFromService: serviceErrors.includes(error) };
    }
  })();

  const patience = { timeoutMs: leftMs(), signal: environment.signal };
  const first = await within(settling, patience, (cause) => cause);
  isOver = true;
  if (typeof first === 'object') return first;
  controller.abort(
    new DOMException(
      `The call was stopped (${first}).`,
      first === 'timeout' ? 'TimeoutError' : 'AbortError',
    ),
  );
  const seen =
    call.valid.entry.effect === 'execute'
      ? await within(settling, { timeoutMs: KILL_GRACE_MS })
      : undefined;
  return seen && 'value' in seen ? seen : { interruptedBy: first, late: settling };
}
