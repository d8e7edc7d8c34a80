import { TollgateError } from '@tollgate/types';
import type { ExecutionId } from '@tollgate/types';
import type { CheckedRequest } from '../runner/request.ts';
import type { Turn } from '../state/state.ts';

/**
 * The execution that a resume goes on with, if it does not start a new one. A credential always
 * starts one: it may be another caller's, and the old lease may have been revoked.
 */
export function executionToContinue(
  { borrowed, cancelRequested }: Turn,
  { authority }: CheckedRequest,
  now: number,
): ExecutionId | undefined {
  if (!borrowed || cancelRequested || authority?.credential) return undefined;
  const { executionId, lease, isReturned } = borrowed;
  if (!isReturned && now < lease.expiresAtSeconds * 1000) return executionId;
  throw new TollgateError(
    'authority_required',
    'The rights that this turn ran on have ended. Resume it with authority.credential, or --token-file.',
  );
}
