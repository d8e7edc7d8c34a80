import { PortFailure } from '@tollgate/ports';
import type { OperationContext } from '@tollgate/ports';
import { retrying } from '@tollgate/ports/internal';
import { waitBeforeRetryMs } from '../wire/backoff.ts';
import type { Route } from '../wire/routes.ts';
import { GatewayFailure, withCommit } from './failures.ts';

/** An operation may have no deadline, and must not hang on a server's word. */
const MAX_WAIT_MS = 60_000;

/** Makes a call, again if its effect allows that. A failure's commit covers all of the attempts. */
export async function withRetries<Value>(
  operation: OperationContext,
  { effect, maxRetries }: { readonly effect: Route['effect']; readonly maxRetries: number },
  attempt: () => Promise<Value>,
): Promise<Value> {
  let isInDoubt = false;
  return retrying(
    () => {
      operation.remaining();
      return attempt();
    },
    (error, { retries }) => {
      if (!(error instanceof PortFailure) || error.commit === 'committed') throw error;
      isInDoubt ||= error.commit === 'unknown' && effect !== 'read';
      const mayRetry = error instanceof GatewayFailure && error.retryable && effect !== 'once';
      const waitMs = mayRetry ? waitBeforeRetryMs(retries, error.retryAfterMs) : Infinity;
      if (retries >= maxRetries || waitMs >= Math.min(timeLeftMs(operation), MAX_WAIT_MS))
        throw withCommit(error, isInDoubt ? 'unknown' : 'not_committed');
      return waitMs;
    },
    { signal: operation.signal },
  );
}

function timeLeftMs(operation: OperationContext): number {
  try {
    return operation.remaining();
  } catch {
    return 0;
  }
}
