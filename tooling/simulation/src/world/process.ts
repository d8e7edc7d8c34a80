import type { Journal } from '@tollgate/ports';
import type { Runtime } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import type { Fault, FaultyJournal, JournalWrite } from '@tollgate/testing';
import { APPROVAL_LIFETIME_MS } from '../rules.ts';
import type { Owner } from '../time/scheduler.ts';
import { remoteJournal } from './remote-journal.ts';
import type { World } from './world.ts';

/** How long a frozen holder keeps its claims. Shorter than a real store's, to save polling. */
const CLAIM_EXPIRY_MS = 100;

/** Past a tool's timeout, past its lease, and past an approval's lifetime, in either direction. */
const CLOCK_STEPS_MS = [2000, 200_000, 2 * APPROVAL_LIFETIME_MS].flatMap((ms) => [ms, -ms]);

/** What the caller of a runtime's method learns. If the process dies, that is nothing. */
export type Reply<Value> = { readonly value: Value } | { readonly error: unknown } | undefined;

interface Parts {
  readonly journal: Journal;
  readonly faultOf: (process: SimulatedProcess, write: JournalWrite) => Fault | undefined;
  /** What must happen before the next commit or send, if anything. */
  readonly beforeWrite: () => Promise<void> | undefined;
  readonly createRuntime: (journal: Journal) => Runtime;
}

/** A runtime of its own, which can be frozen or killed between any two of its tasks. */
export class SimulatedProcess implements Owner {
  readonly name: string;
  readonly startedAt: number;
  frozenUntil = 0;

  readonly #world: World;
  readonly #journal: FaultyJournal;
  readonly #runtime: Runtime;
  readonly #callers = new Set<(reply: undefined) => void>();
  #clockErrorMs: number;

  constructor(world: World, { journal, faultOf, beforeWrite, createRuntime }: Parts) {
    this.name = world.newId('process');
    this.startedAt = world.scheduler.now;
    this.#clockErrorMs = world.scenario.clocksDiffer
      ? world.random.pick([0, ...CLOCK_STEPS_MS])
      : 0;
    this.#world = world;
    this.#journal = faultyJournal(journal, (write) => {
      const fault = faultOf(this, write);
      if (fault?.startsWith('crash')) this.#hangUp();
      return fault;
    });
    this.#runtime = createRuntime(remoteJournal(world, this, this.#journal, beforeWrite));
  }

  get isDead(): boolean {
    return this.#journal.crashed;
  }

  /** In the calm, every clock has been set right. */
  get clockErrorMs(): number {
    return this.#world.isCalm ? 0 : this.#clockErrorMs;
  }

  stepClock(): void {
    const world = this.#world;
    const stepMs = world.random.pick(CLOCK_STEPS_MS);
    world.log?.(`${this.name}: the clock steps by ${stepMs} ms`);
    world.count(stepMs > 0 ? 'clocks stepped forward' : 'clocks stepped back');
    this.#clockErrorMs += stepMs;
  }

  call<Value>(work: (runtime: Runtime) => Promise<Value>): Promise<Reply<Value>> {
    return new Promise((resolve) => {
      this.#callers.add(resolve);
      this.#world.scheduler.schedule(this, 0, () => {
        work(this.#runtime).then(
          (value) => resolve({ value }),
          (error: unknown) => resolve({ error }),
        );
      });
    });
  }

  async kill(): Promise<void> {
    this.#hangUp();
    await this.#journal.crash();
  }

  /** Stops it for a while. It loses its claims meanwhile, and wakes up none the wiser. */
  freeze(durationMs: number): void {
    const { scheduler } = this.#world;
    this.frozenUntil = Math.max(this.frozenUntil, scheduler.now + durationMs);
    scheduler.schedule(undefined, CLAIM_EXPIRY_MS, () => this.#journal.expireClaims());
  }

  #hangUp(): void {
    this.#world.scheduler.schedule(undefined, 0, () => {
      for (const caller of this.#callers) caller(undefined);
    });
  }
}
