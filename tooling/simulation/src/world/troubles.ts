import type { Fault, JournalWrite } from '@tollgate/testing';
import type { Situation } from '../coverage.ts';
import type { Interruption } from '../scenario.ts';
import type { Application } from './application.ts';
import type { People } from './people.ts';
import type { SimulatedProcess } from './process.ts';
import type { World } from './world.ts';

/** A crash that is made on top of a seed's own troubles. Commits and sends count from 1. */
export interface ForcedCrash {
  readonly boundary: number;
  readonly fault: 'crash_before' | 'crash_after';
}

const COUNTED_AS: Record<Fault, Situation> = {
  fail: 'failed writes',
  lose_reply: 'lost write replies',
  crash_before: 'crashes before a write',
  crash_after: 'crashes after a write',
};

/** Within a tool's timeout, within its lease, and past both. */
const FREEZES_MS = [400, 5000, 70_000];
const TAKEOVER_DELAYS_MS = [120, 120, 2000, 62_000];

interface Cast {
  readonly application: Application;
  readonly people: People;
}

/** Decides what goes wrong. It strikes around writes, since that is when something is at stake. */
export class Troubles {
  /** How many commits and sends have been tried before the calm. */
  boundaries = 0;
  readonly #world: World;
  readonly #forced: ForcedCrash | undefined;
  #left: number;

  constructor(world: World, forced: ForcedCrash | undefined) {
    this.#world = world;
    this.#forced = forced;
    this.#left = world.scenario.maxTroubles;
  }

  atWrite(cast: Cast, process: SimulatedProcess, write: JournalWrite): Fault | undefined {
    const world = this.#world;
    const { random, scenario, scheduler } = world;
    if (world.isCalm) return undefined;
    const isAtStake =
      write.events.includes('call_started') || write.events.includes('call_finished');
    const chance = scenario.troubleChance * (isAtStake ? 2 : 0.5);
    if (this.#strikes(chance * 1.5)) {
      const interruption = random.pick(scenario.interruptions);
      scheduler.schedule(undefined, world.latencyMs(), () =>
        this.#interrupt(cast, process, interruption),
      );
    }
    let fault = this.#strikes(chance) ? random.pick(scenario.writeFaults) : undefined;
    const isBoundary = write.kind === 'append' || write.kind === 'send';
    if (isBoundary && ++this.boundaries === this.#forced?.boundary) fault = this.#forced.fault;
    if (fault) {
      world.count(COUNTED_AS[fault]);
      world.log?.(`${process.name}: ${fault} at ${write.kind} of ${write.events.join()}`);
    }
    return fault;
  }

  #strikes(chance: number): boolean {
    if (this.#left === 0 || !this.#world.random.chance(chance)) return false;
    this.#left--;
    return true;
  }

  async #interrupt(
    { application, people }: Cast,
    process: SimulatedProcess,
    interruption: Interruption,
  ): Promise<void> {
    const world = this.#world;
    const { random, scheduler } = world;
    world.log?.(`${interruption}, after a write by ${process.name}`);
    switch (interruption) {
      case 'steer':
        return void people.steer();
      case 'cancel':
        return void people.cancel();
      case 'answer':
        return void people.answerAny();
      case 'compete':
        return void application.compete();
      case 'abort':
        return application.abortRuns();
      case 'kill':
        world.count('kills between writes');
        return process.kill();
      case 'freeze':
        world.count('freezes');
        process.freeze(random.pick(FREEZES_MS));
        scheduler.schedule(
          undefined,
          random.pick(TAKEOVER_DELAYS_MS),
          () => void application.compete(),
        );
    }
  }
}
