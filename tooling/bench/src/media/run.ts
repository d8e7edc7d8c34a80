// Measures PNG validation against its targets, and exits with 1 if it misses one.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { validateToolImage } from '@tollgate/media';
import { median } from '../workload.ts';
import type { Footprint, Footprints } from './footprint-child.ts';
import { sample } from './images.ts';

const WARM_UP_ROUNDS = 5;
const TIMED_ROUNDS = 41;
const FRESH_PROCESSES = 5;
const MEGABYTE = 1e6;

interface Cost {
  readonly wallMs: number;
  /** Of all threads, so the thread pool's share counts. */
  readonly cpuMs: number;
}

async function costOf(work: () => unknown): Promise<Cost> {
  const cpuBefore = process.cpuUsage();
  const startedAt = performance.now();
  await work();
  const wallMs = performance.now() - startedAt;
  const { user, system } = process.cpuUsage(cpuBefore);
  return { wallMs, cpuMs: (user + system) / 1000 };
}

function report(label: string, value: number, target: number, unit: string): void {
  const met = value < target;
  if (!met) process.exitCode = 1;
  const verdict = `target under ${target}${unit}: ${met ? 'met' : 'MISSED'}`;
  console.log(`  ${label}: ${value.toFixed(2)}${unit} (${verdict})`);
}

const megabytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(2)} MB`;

async function measureSpeed(): Promise<void> {
  const { png, deflated } = await sample(1920, 1080, 0.54);
  const bare: Cost[] = [];
  const ours: Cost[] = [];
  // Alternating the two spreads any other load on the machine over both.
  for (let round = 0; round < WARM_UP_ROUNDS + TIMED_ROUNDS; round++) {
    bare.push(await costOf(() => inflateSync(deflated)));
    ours.push(await costOf(() => validateToolImage(png, 'image/png')));
  }
  console.log(`1920×1080 RGBA, ${megabytes(png.length)}; medians of ${TIMED_ROUNDS} rounds`);
  for (const [clock, key] of [
    ['wall', 'wallMs'],
    ['CPU', 'cpuMs'],
  ] as const) {
    const typical = (costs: Cost[]): number =>
      median(costs.slice(WARM_UP_ROUNDS).map((cost) => cost[key]));
    const times = `${typical(ours).toFixed(1)} ms to inflateSync's ${typical(bare).toFixed(1)} ms`;
    report(`${clock} time, ${times}`, typical(ours) / typical(bare), 1.5, '×');
  }
}

async function measureFootprint(busyShare: number): Promise<void> {
  const { png } = await sample(8192, 8192, busyShare);
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  try {
    const file = join(folder, 'large.png');
    writeFileSync(file, png);
    const command = [...process.execArgv, join(import.meta.dirname, 'footprint-child.ts'), file];
    const runs = Array.from(
      { length: FRESH_PROCESSES },
      () => JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' })) as Footprints,
    );
    const worst = (key: keyof Footprint, state: keyof Footprints = 'validating'): number =>
      Math.max(...runs.map((run) => run[state][key]));
    console.log(`8192×8192 RGBA, ${megabytes(png.length)}; worst of ${runs.length} new processes`);
    console.log(`  wall time: ${worst('elapsedMs').toFixed(0)} ms`);
    report('resident memory added', worst('addedBytes') / MEGABYTE, 32, ' MB');
    report('longest gap between ticks of a 1 ms timer', worst('longestGapMs'), 10, ' ms');
    console.log(`  the same gap while idle: ${worst('longestGapMs', 'idle').toFixed(2)} ms`);
    report("most of the main thread's CPU in one gap", worst('longestWorkMs'), 10, ' ms');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

console.log(`Node ${process.version}`);
await measureSpeed();
// A blank image makes output fastest; the other comes near the limit on a file's size.
await measureFootprint(0);
await measureFootprint(0.07);
