// Whether memory stays flat over many step attempts, on SQLite. Give the number of attempts.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import type { NodeDefinition } from '@tollgate/automations';
import { instantModel, pay, payment } from './workload.ts';

const ATTEMPTS = Number(process.argv[2] ?? 10_000);
const STEPS_A_RUN = 10;
const SAMPLES = 10;
/** The compiler is still at work during the first samples. */
const WARM_SAMPLES = 2;
/** Less than keeping the id of each attempt in a set would cost. */
const TARGET_BYTES_AN_ATTEMPT = 64;
const MINUTE_MS = 60_000;

const step = (index: number): NodeDefinition => ({
  type: 'agent',
  id: `pay${index}`,
  role: 'You pay invoices.',
  prompt: 'Pay the invoice.',
  inputs: { invoice: 'An invoice. '.repeat(200) },
  tools: { pay: 'required' },
  result: { type: 'json', schema: { type: 'object' }, checks: ['result.paid == 20'] },
});

async function settledMemory(): Promise<NodeJS.MemoryUsage> {
  if (!globalThis.gc) throw new Error('Run this with --expose-gc.');
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc();
    await nextLoopTurn();
  }
  return process.memoryUsage();
}

const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const journal = sqliteJournal(join(scratch, 'journal.db'));
try {
  // Each run is an hour after the last, which keeps within the runs of a day.
  let offsetMs = 0;
  const automations = createAutomations({
    journal,
    tools: [pay],
    model: instantModel(({ messages }) =>
      messages.length === 1 ? [payment('7', 20)] : '{"paid":20}',
    ),
    now: () => Date.now() + offsetMs,
  });
  const by = { by: 'bench' };
  const nodes = Array.from({ length: STEPS_A_RUN }, (_, index) => step(index));
  await automations.publish(
    { name: 'pay', objective: 'Pay', body: { type: 'sequence', nodes } },
    by,
  );
  await automations.grant('pay', by);

  const runsASample = Math.ceil(ATTEMPTS / STEPS_A_RUN / SAMPLES);
  const attemptsASample = runsASample * STEPS_A_RUN;
  const heaps: number[] = [];
  const startedAt = performance.now();
  for (let sample = 1; sample <= SAMPLES; sample++) {
    for (let count = 0; count < runsASample; count++) {
      offsetMs += 61 * MINUTE_MS;
      const { status } = await automations.run('pay', by);
      if (status !== 'completed') throw new Error('A run did not complete.');
    }
    const { heapUsed, rss } = await settledMemory();
    heaps.push(heapUsed);
    console.log(
      `${sample * attemptsASample} attempts: heap ${mebibytes(heapUsed)}, resident ${mebibytes(rss)}`,
    );
  }

  const grownBytes = (heaps.at(-1) ?? NaN) - (heaps[WARM_SAMPLES - 1] ?? NaN);
  const bytesAnAttempt = grownBytes / ((SAMPLES - WARM_SAMPLES) * attemptsASample);
  const msAnAttempt = (performance.now() - startedAt) / (SAMPLES * attemptsASample);
  const verdict = bytesAnAttempt < TARGET_BYTES_AN_ATTEMPT ? 'met' : 'missed';
  console.log(
    `An attempt took ${msAnAttempt.toFixed(1)} ms, and kept ${bytesAnAttempt.toFixed(0)} bytes of heap.`,
  );
  console.log(`Target, under ${TARGET_BYTES_AN_ATTEMPT} bytes: ${verdict}.`);
} finally {
  await journal.close();
  rmSync(scratch, { recursive: true });
}
