import type { Runtime } from '@tollgate/runtime';
import { tenantPrefix } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';

const MAX_COUNT_AGE_MS = 1000;

/** One tenant's runs, as last counted, and what this server has let in since. */
interface RunCount {
  runs: number;
  countedAt: number;
  /** Let in, and perhaps not yet in the journal. */
  submitting: number;
  counting?: Promise<void>;
}

/**
 * Bounds each tenant's concurrent runs. They are counted in the journal, so the limit holds across
 * restarts, and across servers to within what the others accept in a second.
 */
export class RunLimit {
  readonly max: number;
  readonly #runtime: Runtime;
  readonly #counts = new Map<string, RunCount>();

  constructor(runtime: Runtime, max: number) {
    this.#runtime = runtime;
    this.max = max;
  }

  /** Calls `submit` if the tenant has room, and otherwise gives nothing. */
  async admit<Value>(caller: Caller, submit: () => Promise<Value>): Promise<Value | undefined> {
    const { tenant } = caller;
    const count = this.#counts.get(tenant) ?? { runs: 0, countedAt: -Infinity, submitting: 0 };
    this.#counts.set(tenant, count);
    if (count.runs >= this.max || performance.now() - count.countedAt > MAX_COUNT_AGE_MS) {
      count.counting ??= this.#recount(tenant, count).finally(() => (count.counting = undefined));
      await count.counting;
    }
    if (count.runs >= this.max) return undefined;
    count.runs++;
    count.submitting++;
    return submit().finally(() => count.submitting--);
  }

  async #recount(tenant: string, count: RunCount): Promise<void> {
    const { runs: before, submitting } = count;
    const due = await this.#runtime.countDue({ prefix: tenantPrefix(tenant), limit: this.max });
    count.runs += submitting + due - before;
    count.countedAt = performance.now();
  }
}
