// Validates one file in a process of its own, where no earlier work has left memory to reuse.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { validateToolImage } from '@tollgate/media';

export interface Footprint {
  readonly addedBytes: number;
  readonly longestGapMs: number;
  /** The main thread's own part of a gap. The rest is time that the machine gave to others. */
  readonly longestWorkMs: number;
  readonly elapsedMs: number;
}

/** Validation, and beside it a process that only waits, which shows the machine's own noise. */
export type Footprints = Readonly<Record<'idle' | 'validating', Footprint>>;

const IDLE_MS = 300;

function threadCpuMs(): number {
  // Node has this from 22.19 on, and the types here are Node 20's.
  const { user, system } = (
    process as unknown as { threadCpuUsage(): NodeJS.CpuUsage }
  ).threadCpuUsage();
  return (user + system) / 1000;
}

async function footprintOf(work: () => Promise<unknown>): Promise<Footprint> {
  const baselineBytes = process.memoryUsage.rss();
  const startedAt = performance.now();
  let peakBytes = baselineBytes;
  let lastTickAt = startedAt;
  let lastCpuMs = threadCpuMs();
  let longestGapMs = 0;
  let longestWorkMs = 0;
  function tick(): void {
    const now = performance.now();
    longestGapMs = Math.max(longestGapMs, now - lastTickAt);
    lastTickAt = now;
    const cpuMs = threadCpuMs();
    longestWorkMs = Math.max(longestWorkMs, cpuMs - lastCpuMs);
    lastCpuMs = cpuMs;
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }

  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return {
    addedBytes: peakBytes - baselineBytes,
    longestGapMs,
    longestWorkMs,
    elapsedMs: lastTickAt - startedAt,
  };
}

const png = readFileSync(process.argv[2] ?? '');
const footprints: Footprints = {
  idle: await footprintOf(() => sleep(IDLE_MS)),
  validating: await footprintOf(() => validateToolImage(png, 'image/png')),
};
console.log(JSON.stringify(footprints));
