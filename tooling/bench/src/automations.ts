// Whether memory stays flat over many step attempts, on SQLite. Give the number of attempts.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { getHeapCodeStatistics } from 'node:v8';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import type { NodeDefinition } from '@tollgate/automations';
import { instantModel, pay, payment } from './workload.ts';

const ATTEMPTS = Number(process.argv[2] ?? 10_000);
const STEPS_A_RUN = 10;
/** As on a server. Their commits share transactions, and waiting for the disk is the main cost. */
const RUNS_AT_ONCE = 10;
const SAMPLES = 20;
/** With fewer, what the compiler keeps outweighs a leak of the target's size. */
const MIN_JUDGED_ATTEMPTS = 10_000;
/** Less than keeping the id of each attempt in a set would cost. */
const TARGET_BYTES_AN_ATTEMPT = 64;
const DAY_MS = 24 * 60 * 60_000;

const step = (index: number): NodeDefinition => ({
  type: 'agent',
  id: `pay${index}`,
  role: 'You pay invoices.',
  prompt: 'Pay the invoice.',
  inputs: { invoice: 'An invoice. '.repeat(200) },
  tools: { pay: 'required' },
  result: { type: 'json', schema: { type: 'object' }, checks: ['result.paid == 20'] },
});

interface Sample {
  readonly attempts: number;
  /** The heap, less compiled code, which grows as functions get hot and then stops. */
  readonly dataBytes: number;
  readonly codeBytes: number;
}

async function sampleAt(attempts: number): Promise<Sample> {
  if (!globalThis.gc) throw new Error('Run this with --expose-gc.');
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc();
    await nextLoopTurn();
  }
  const code = getHeapCodeStatistics();
  const codeBytes = code.code_and_metadata_size + code.bytecode_and_metadata_size;
  return { attempts, dataBytes: process.memoryUsage().heapUsed - codeBytes, codeBytes };
}

/** The median slope between all pairs of samples, which no single odd one can move. */
function growthOf(samples: readonly Sample[]): number {
  const slopes = samples.flatMap((later, index) =>
    samples
      .slice(0, index)
      .map(
        (earlier) => (later.dataBytes - earlier.dataBytes) / (later.attempts - earlier.attempts),
      ),
  );
  return slopes.sort((one, other) => one - other)[Math.floor(slopes.length / 2)] ?? NaN;
}

const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(2)} MiB`;

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const journal = sqliteJournal(join(scratch, 'journal.db'));
try {
  // Each batch of runs is a day after the last, which keeps within the runs of a day.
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

  const samples: Sample[] = [];
  const startedAt = performance.now();
  const cpuAtStart = process.cpuUsage();
  let attempts = 0;
  while (attempts < ATTEMPTS) {
    offsetMs += DAY_MS;
    const runs = Array.from({ length: RUNS_AT_ONCE }, () => automations.run('pay', by));
    if ((await Promise.all(runs)).some(({ status }) => status !== 'completed'))
      throw new Error('A run did not complete.');
    attempts += RUNS_AT_ONCE * STEPS_A_RUN;
    if (attempts < ((samples.length + 1) * ATTEMPTS) / SAMPLES) continue;

    const sample = await sampleAt(attempts);
    samples.push(sample);
    console.log(
      `${attempts} attempts: data ${mebibytes(sample.dataBytes)}, code ${mebibytes(sample.codeBytes)}, resident ${mebibytes(process.memoryUsage.rss())}`,
    );
  }

  const { user, system } = process.cpuUsage(cpuAtStart);
  const cpuMs = (user + system) / 1000 / attempts;
  const elapsedMs = (performance.now() - startedAt) / attempts;
  console.log(`An attempt took ${elapsedMs.toFixed(1)} ms, and ${cpuMs.toFixed(1)} ms of CPU.`);
  if (attempts < MIN_JUDGED_ATTEMPTS) {
    console.log(`Memory is judged from ${MIN_JUDGED_ATTEMPTS} attempts on.`);
  } else {
    const bytesAnAttempt = growthOf(samples.slice(SAMPLES / 2));
    const isMet = bytesAnAttempt < TARGET_BYTES_AN_ATTEMPT;
    console.log(`In the second half, an attempt kept ${bytesAnAttempt.toFixed(0)} bytes of data.`);
    console.log(`Target, under ${TARGET_BYTES_AN_ATTEMPT} bytes: ${isMet ? 'met' : 'missed'}.`);
    if (!isMet) process.exitCode = 1;
  }
} finally {
  await journal.close();
  rmSync(scratch, { recursive: true });
}
