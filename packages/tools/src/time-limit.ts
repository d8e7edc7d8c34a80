import { createContext, Script } from 'node:vm';
import { TollgateError } from '@tollgate/types';

const LIMIT_MS = 2000;

let runner: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

/**
 * Runs synchronous work whose cost a model or a stranger controls, such as a regular expression, or
 * fails with `advice`. A `vm` timeout is the one way to interrupt it; nothing is being isolated.
 */
export function withinTimeLimit<Result>(advice: string, work: () => Result): Result {
  runner ??= { script: new Script('work()'), context: createContext() };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: LIMIT_MS }) as Result;
  } catch (error) {
    const isTimeout = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    // A RangeError is the stack, used up by the same kind of input.
    if (isTimeout || error instanceof RangeError) throw new TollgateError('too_complex', advice);
    throw error;
  } finally {
    runner.context.work = undefined;
  }
}
