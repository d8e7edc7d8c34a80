import type { Journal } from '@tollgate/ports';
import { memoryJournal } from '@tollgate/runtime';
import type { Violation } from './checker/ledger.ts';
import { noCoverage } from './coverage.ts';
import type { Coverage } from './coverage.ts';
import { takeOverSignatures } from './signatures.ts';
import { Scheduler } from './time/scheduler.ts';
import { takeOverTimers } from './time/timers.ts';
import { runTrial } from './trial.ts';
import type { Tampering } from './world/cluster.ts';
import { simulatedTools } from './world/tools.ts';
import { FORCIBLE } from './world/troubles.ts';
import type { Forced } from './world/troubles.ts';
import { World } from './world/world.ts';

export interface SimulationOptions {
  readonly from: number;
  readonly seeds: number;
  /** Seeds that are multiples of this are run again with each trouble at every boundary. 0 for none. */
  readonly sweepEvery: number;
  /** Forces this one trouble in each seed, in order to replay a failure of a sweep. */
  readonly force?: Forced;
  /** Gives an empty journal for each trial. Defaults to one in memory. */
  readonly openJournal?: () => Journal | Promise<Journal>;
  readonly tamper?: Tampering;
  readonly trace?: (line: string) => void;
}

/** A broken promise, and the command that shows how it came about. */
export interface Failure extends Violation {
  readonly seed: number;
  readonly forced: Forced | undefined;
  readonly replay: string;
}

export interface Report {
  seeds: number;
  sweptSeeds: number;
  trials: number;
  readonly coverage: Coverage;
  /** At most one for each seed. */
  readonly failures: Failure[];
}

const MAX_FAILURES = 20;

function replayCommand(seed: number, forced: Forced | undefined): string {
  const forcing = forced ? ` --force ${forced.trouble}:${forced.boundary}` : '';
  return `pnpm simulate --from ${seed} --seeds 1 --sweep-every 0${forcing} --trace`;
}

function journalsInMemory(): () => Journal {
  const { signer } = memoryJournal();
  return () => memoryJournal({ signer });
}

/** Runs seeds one after another. It takes over timers and signatures, so run only one simulation at a time. */
export async function simulate(options: SimulationOptions): Promise<Report> {
  const { from, seeds, sweepEvery, openJournal = journalsInMemory(), tamper, trace } = options;
  const report: Report = {
    seeds: 0,
    sweptSeeds: 0,
    trials: 0,
    coverage: noCoverage(),
    failures: [],
  };
  let world: World;
  const time = { scheduler: new Scheduler() };
  const tools = simulatedTools(() => world);

  /** Gives the trial's number of boundaries, or nothing if it failed. */
  async function play(seed: number, forced: Forced | undefined): Promise<number | undefined> {
    world = new World(seed, report.coverage, trace);
    time.scheduler = world.scheduler;
    report.trials++;
    const boundaries = await runTrial({
      world,
      store: await openJournal(),
      tools,
      forced,
      tamper,
    });
    const { violation } = world.ledger;
    if (!violation) return boundaries;
    report.failures.push({ ...violation, seed, forced, replay: replayCommand(seed, forced) });
    return undefined;
  }

  async function sweep(seed: number, boundaries: number): Promise<void> {
    report.sweptSeeds++;
    for (let boundary = 1; boundary <= boundaries; boundary++) {
      for (const trouble of FORCIBLE) {
        if ((await play(seed, { boundary, trouble })) === undefined) return;
      }
    }
  }

  const restorers = [takeOverTimers(time), takeOverSignatures()];
  try {
    for (let seed = from; seed < from + seeds && report.failures.length < MAX_FAILURES; seed++) {
      report.seeds++;
      const boundaries = await play(seed, options.force);
      if (boundaries !== undefined && seed % sweepEvery === 0) await sweep(seed, boundaries);
    }
  } finally {
    for (const restore of restorers) restore();
  }
  return report;
}
