// Validates one file in a process of its own, where no earlier work has left memory to reuse.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { validateToolImage } from '@tollgate/media';

export interface Footprint {
  readonly addedBytes: number;
  readonly longestGapMs: number;
  readonly elapsedMs: number;
}

/** Validation, and beside it a process that only waits, which shows the machine's own noise. */
export type Footprints = Readonly<Record<'idle' | 'validating', Footprint>>;

const IDLE_MS = 300;

async function footprintOf(work: () => Promise<unknown>): Promise<Footprint> {
  const baselineBytes = process.memoryUsage.rss();
  const startedAt = performance.now();
  let peakBytes = baselineBytes;
  let lastTickAt = startedAt;
  let longestGapMs = 0;
  function tick(): void {
    const now = performance.now();
    longestGapMs = Math.max(longestGapMs, now - lastTickAt);
    lastTickAt = now;
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }

  const timer = setInterval(tick, 1);
  await work();
  tick();
  clearInterval(timer);
  return { addedBytes: peakBytes - baselineBytes, longestGapMs, elapsedMs: lastTickAt - startedAt };
}

const png = readFileSync(process.argv[2] ?? '');
const footprints: Footprints = {
  idle: await footprintOf(() => sleep(IDLE_MS)),
  validating: await footprintOf(() => validateToolImage(png, 'image/png')),
};
console.log(JSON.stringify(footprints));
