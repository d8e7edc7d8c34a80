import { ProtocolError, ProtocolErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { commitOfStatus } from '@tollgate/ports/internal';

/** The errors that say that a request was not fit to be run. */
const REFUSALS = new Set<number>([
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidParams,
]);

/**
 * The official SDKs also use those codes after the tool has run: for a result that does not fit its
 * schema, or a task that was cut short. Only their words tell the two apart.
 */
const AFTER_RUNNING = /\b(result|output|response|task|cancell?ed)\b/i;

/** Our answer to a server's own requests. A running tool may pass it back, as if it were a refusal. */
export const NOT_SERVED = 'Method not found in the Tollgate client';

/** Whether an error proves that the server turned a call down before doing any of it. */
export function isRefusal(error: unknown): boolean {
  if (error instanceof SdkHttpError) return commitOfStatus(error.status) === 'not_committed';
  if (!(error instanceof ProtocolError) || !REFUSALS.has(error.code)) return false;
  return !AFTER_RUNNING.test(error.message) && !error.message.includes(NOT_SERVED);
}
