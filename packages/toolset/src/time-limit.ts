import { createContext, Script } from 'node:vm';

const TIME_LIMIT_MS = 1000;

let runner: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

/**
 * Runs a check whose cost a model's arguments control, and throws if it takes over a second. No
 * timer can interrupt a regular expression that is backtracking, but `vm` can. Each use starts a
 * thread, so keep it for the checks that need it.
 */
export function withTimeLimit<Value>(work: () => Value): Value {
  runner ??= { script: new Script('work()'), context: createContext() };
  const { script, context } = runner;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Value;
  } catch (cause) {
    if ((cause as { code?: unknown }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw cause;
    throw new Error(`it took over ${TIME_LIMIT_MS} ms`, { cause });
  } finally {
    context.work = undefined;
  }
}
