import type { Runtime } from '@tollgate/runtime';
import type { Caller } from '../access/caller.ts';
import { ownSessions } from '../access/tenancy.ts';

const MAX_COUNT_AGE_MS = 1000;
const PAGE_SESSIONS = 2000;

/** One tenant's runs, as last counted, and what this server has let in since. */
interface Tally {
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
  readonly #tallies = new Map<string, Tally>();

  constructor(runtime: Runtime, max: number) {
    this.#runtime = runtime;
    this.max = max;
  }

  /** Calls `submit` if the tenant has room, and otherwise gives nothing. */
  async admit<Value>(caller: Caller, submit: () => Promise<Value>): Promise<Value | undefined> {
    const tally = this.#tallyOf(caller.tenant);
    if (tally.runs >= this.max || performance.now() - tally.countedAt > MAX_COUNT_AGE_MS) {
      tally.counting ??= this.#count(caller, tally).finally(() => (tally.counting = undefined));
      await tally.counting;
    }
    if (tally.runs >= this.max) return undefined;
    tally.runs++;
    tally.submitting++;
    return submit().finally(() => tally.submitting--);
  }

  #tallyOf(tenant: string): Tally {
    const tally = this.#tallies.get(tenant) ?? { runs: 0, countedAt: -Infinity, submitting: 0 };
    this.#tallies.set(tenant, tally);
    return tally;
  }

  async #count(caller: Caller, tally: Tally): Promise<void> {
    let runs = tally.submitting;
    const before = tally.runs;
    let after: string | undefined;
    do {
      const query = { status: 'due', after, limit: PAGE_SESSIONS } as const;
      const page = await ownSessions(this.#runtime, { ...caller, reach: 'tenant' }, query);
      runs += page.items.length;
      after = page.next;
    } while (after !== undefined && runs < this.max);
    tally.runs += runs - before;
    tally.countedAt = performance.now();
  }
}
