import { Ledger } from '../checker/ledger.ts';
import type { Coverage, Situation } from '../coverage.ts';
import { Random } from '../random.ts';
import { scenarioOf } from '../scenario.ts';
import type { Scenario } from '../scenario.ts';
import { Scheduler } from '../time/scheduler.ts';

export const invocationOf = (turn: number): string => `turn-${turn}`;

/** What all the parts of one trial share. */
export class World {
  readonly scheduler = new Scheduler();
  readonly ledger: Ledger;
  readonly random: Random;
  readonly scenario: Scenario;
  /** Once true, nothing more goes wrong and people agree, so the session has no excuse not to end. */
  isCalm = false;
  /** Set only when someone reads the trace, so call it as `log?.(…)`. */
  readonly log: ((line: string) => void) | undefined;

  readonly #coverage: Coverage;
  #ids = 0;

  constructor(seed: number, coverage: Coverage, trace?: (line: string) => void) {
    this.random = new Random(seed);
    this.scenario = scenarioOf(this.random, {
      forCalls: new Random(~seed),
      forLimits: new Random(seed + 2 ** 30),
      forWaits: new Random(seed + 2 ** 29),
    });
    this.ledger = new Ledger(() => this.scheduler.now, this.scenario.limits);
    this.#coverage = coverage;
    const startedAt = this.scheduler.now;
    this.log = trace && ((line) => trace(`${this.scheduler.now - startedAt} ms: ${line}`));
  }

  newId(prefix = 'id'): string {
    return `${prefix}-${++this.#ids}`;
  }

  count(situation: Situation): void {
    this.#coverage[situation]++;
  }

  /** Whether a service misbehaves this time. */
  isFlaky(): boolean {
    return !this.isCalm && this.random.chance(this.scenario.flakiness);
  }

  /** Mostly short, and now and then long enough for another process to get several steps in. */
  latencyMs(): number {
    return this.random.between(0, this.random.chance(0.1) ? 30 : 3);
  }
}
