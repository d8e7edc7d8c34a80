import { createContext, Script } from 'node:vm';

let runner: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

/**
 * Runs work whose cost a model or a stranger controls, and throws a `RangeError` if it takes too
 * long. No timer can interrupt a regular expression that is backtracking, but `vm` can. Each use
 * starts a thread, so keep it for the work that needs it.
 */
export function withTimeLimit<Value>(work: () => Value, limitMs = 1000): Value {
  runner ??= { script: new Script('work()'), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limitMs }) as Value;
  } catch (cause) {
    if ((cause as { code?: unknown }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new RangeError(`it took over ${limitMs} ms`, { cause });
  } finally {
    context.work = undefined;
  }
}
