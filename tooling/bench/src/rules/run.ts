// What limits and `last` add to a direct call. Usage: pnpm bench rules [sqlite|postgres]
import { z } from 'zod';
import { judge, median } from '../workload.ts';
import { postgresStores, sqliteStores } from './stores.ts';
import type { Store } from './stores.ts';
import { limitedCalls, plainCalls, recallingCalls } from './subjects.ts';
import type { Subject } from './subjects.ts';

const WARM_UP_ROUNDS = 5;
const ROUNDS = 20;
const [FEW, MANY] = [1000, 1_000_000];
/** The one at the window's edge. Without pruning there would be 5,000 more. */
const MAX_AWAITING_PRUNING = 1;
const MAX_LIMITED_RATIO = 1.2;
/** The gap that docs/benchmarks.md calls a tie. */
const MAX_FLAT_GROWTH = 1.3;

const kind = z.enum(['sqlite', 'postgres']).default('sqlite').parse(process.argv[2]);
const stores = kind === 'sqlite' ? sqliteStores() : await postgresStores();
const opened: Store[] = [];

async function open(): Promise<Store> {
  const store = await stores.open();
  opened.push(store);
  return store;
}

/**
 * Prints each subject's cost, and gives the ratio of any two. They take turns, so that a change in
 * the machine's speed falls on all of them.
 */
async function compare(
  subjects: ReadonlyMap<string, Subject>,
  callsARound: number,
): Promise<(name: string, base: string) => number> {
  const samples = new Map([...subjects.keys()].map((name) => [name, [] as number[]]));
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [name, subject] of subjects) {
      await subject.prepare?.();
      const start = stores.clockMs();
      for (let done = 0; done < callsARound; done++) await subject.call();
      if (round >= 0) samples.get(name)?.push((stores.clockMs() - start) / callsARound);
    }
  }
  const ratio = (name: string, base: string): number =>
    median(samples.get(name)?.map((ms, round) => ms / (samples.get(base)?.[round] ?? NaN)) ?? []);
  const [first = ''] = subjects.keys();
  for (const [name, ms] of samples) {
    const times = ratio(name, first).toFixed(2);
    console.log(`${name}: ${median(ms).toFixed(2)} ms ${stores.measure}, ${times} times the first`);
  }
  return ratio;
}

async function measureLimits(): Promise<void> {
  const PLAIN = 'A plain call';
  const nameOf = (stored: number, isSpread: boolean): string =>
    `Limited, ${stored.toLocaleString('en')} charges ${isSpread ? 'with a key each' : 'on one key'}`;
  const subjects = new Map([[PLAIN, plainCalls(await open())]]);
  const limited: { name: string; store: Store; stored: number }[] = [];
  for (const isSpread of [false, true]) {
    for (const stored of [FEW, MANY]) {
      const [name, store] = [nameOf(stored, isSpread), await open()];
      subjects.set(name, await limitedCalls(store, stored, isSpread));
      limited.push({ name, store, stored });
    }
  }

  const ratio = await compare(subjects, 200);
  const isCheap = limited.every(({ name }) => ratio(name, PLAIN) <= MAX_LIMITED_RATIO);
  judge(`at most ${MAX_LIMITED_RATIO} times a plain call`, isCheap);
  const isFlat = (isSpread: boolean): boolean =>
    ratio(nameOf(MANY, isSpread), nameOf(FEW, isSpread)) < MAX_FLAT_GROWTH;
  judge('the same with a million charges as with a thousand', isFlat(false) && isFlat(true));

  let arePruned = true;
  for (const { name, store, stored } of limited) {
    const [charges, totals] = [await store.count('charges'), await store.count('totals')];
    console.log(`${name}: ${charges} charges and ${totals} totals are left`);
    arePruned &&= charges <= stored + MAX_AWAITING_PRUNING && totals <= charges;
  }
  judge('charges past their window are pruned', arePruned);
}

async function measureLast(): Promise<void> {
  const [SHORT, LONG] = ['`last` after 50 calls', '`last` after 5,000 calls'];
  const subjects = new Map([
    [SHORT, recallingCalls(await open(), 50, true)],
    [LONG, recallingCalls(await open(), 5000, false)],
  ]);
  const ratio = await compare(subjects, 50);
  judge('`last` the same at 5,000 calls as at 50', ratio(LONG, SHORT) < MAX_FLAT_GROWTH);
}

try {
  await measureLimits();
  await measureLast();
} finally {
  await Promise.all(opened.map(({ journal }) => journal.close()));
  await stores.remove();
}
