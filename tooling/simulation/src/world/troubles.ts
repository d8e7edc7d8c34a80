import type { Fault, JournalWrite } from '@tollgate/testing';
import type { Situation } from '../coverage.ts';
import type { Interruption } from '../scenario.ts';
import type { Application } from './application.ts';
import type { Callers } from './callers.ts';
import type { People } from './people.ts';
import type { SimulatedProcess } from './process.ts';
import type { World } from './world.ts';

const CRASHES = ['crash_before', 'crash_after'] as const;
const SENDINGS = ['steer', 'cancel', 'named_cancel', 'deny'] as const;

/** What a sweep makes happen at each boundary. What a person sends comes just before the write. */
export const FORCIBLE = [...CRASHES, ...SENDINGS] as const;

/** A trouble that is made on top of a seed's own. Commits and sends count from 1. */
export interface Forced {
  readonly boundary: number;
  readonly trouble: (typeof FORCIBLE)[number];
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
  readonly callers: Callers;
  readonly people: People;
}

/** Decides what goes wrong. It strikes around writes, since that is when something is at stake. */
export class Troubles {
  /** How many commits and sends have been tried before the calm. */
  boundaries = 0;
  readonly #world: World;
  #forced: Forced | undefined;
  #left: number;

  constructor(world: World, forced: Forced | undefined) {
    this.#world = world;
    this.#forced = forced;
    this.#left = world.scenario.maxTroubles;
  }

  /** Holds the forced boundary's write back until the person who sends has had a reply. */
  beforeWrite({ people }: Cast): Promise<void> | undefined {
    const sending = SENDINGS.find((one) => one === this.#forced?.trouble);
    if (!sending || this.#forced?.boundary !== this.boundaries + 1) return undefined;
    this.#forced = undefined;
    this.#world.count('sendings just before a write');
    this.#world.log?.(`${sending}, before a write`);
    if (sending === 'deny') return people.denyLatest();
    return sending === 'steer' ? people.steer() : people.cancel(sending === 'named_cancel');
  }

  atWrite(cast: Cast, process: SimulatedProcess, write: JournalWrite): Fault | undefined {
    const world = this.#world;
    const { random, scenario, scheduler } = world;
    if (world.isCalm) return undefined;
    const chance = this.#chanceAt(write);
    if (this.#strikes(chance * 1.5)) {
      const interruption = random.pick(scenario.interruptions);
      scheduler.schedule(undefined, world.latencyMs(), () =>
        this.#interrupt(cast, process, interruption),
      );
    }
    const isFaulty = scenario.writeFaults.length > 0 && this.#strikes(chance);
    let fault = isFaulty ? random.pick(scenario.writeFaults) : undefined;
    const isBoundary = write.kind === 'append' || write.kind === 'send';
    if (isBoundary && ++this.boundaries === this.#forced?.boundary)
      fault = CRASHES.find((one) => one === this.#forced?.trouble) ?? fault;
    if (fault) {
      world.count(COUNTED_AS[fault]);
      world.log?.(`${process.name}: ${fault} at ${write.kind} of ${write.events.join()}`);
    }
    return fault;
  }

  #chanceAt({ events }: JournalWrite): number {
    const { troubleChance, strikesOnlyIntents } = this.#world.scenario;
    if (events.includes('call_started')) return 2 * troubleChance;
    if (strikesOnlyIntents) return 0;
    return troubleChance * (events.includes('call_finished') ? 2 : 0.5);
  }

  #strikes(chance: number): boolean {
    if (this.#left === 0 || !this.#world.random.chance(chance)) return false;
    this.#left--;
    return true;
  }

  async #interrupt(
    { application, callers, people }: Cast,
    process: SimulatedProcess,
    interruption: Interruption,
  ): Promise<void> {
    const world = this.#world;
    const { random, scenario, scheduler } = world;
    const compete = (): void => void Promise.all([application.compete(), callers.compete()]);
    world.log?.(`${interruption}, after a write by ${process.name}`);
    switch (interruption) {
      case 'steer':
        return void people.steer();
      case 'cancel':
      case 'named_cancel':
        return void people.cancel(interruption === 'named_cancel');
      case 'steer_and_cancel':
        return void people.steerAndCancel();
      case 'clock_step':
        return process.stepClock();
      case 'answer':
        return void people.answerAny();
      case 'compete':
        return compete();
      case 'abort':
        callers.abortCalls();
        return application.abortRuns();
      case 'kill':
        world.count('kills between writes');
        return process.kill();
      case 'freeze':
        world.count('freezes');
        process.freeze(random.pick(FREEZES_MS));
        // A machine that has been paused often has its clock set.
        if (scenario.clocksDiffer && random.chance(0.5)) process.stepClock();
        scheduler.schedule(undefined, random.pick(TAKEOVER_DELAYS_MS), compete);
    }
  }
}
