import { withTimeLimit } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';

const LIMIT_MS = 2000;

/** Runs synchronous work, and fails with `advice` if its input uses up the time or the stack. */
export function unlessTooComplex<Result>(advice: string, work: () => Result): Result {
  try {
    return withTimeLimit(work, LIMIT_MS);
  } catch (error) {
    if (error instanceof RangeError) throw new TollgateError('too_complex', advice);
    throw error;
  }
}
