// How long a long session takes to open, verify and resume, each time in a new process.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ModelSession } from '@tollgate/ports';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { instantModel, median, pay, payment } from './workload.ts';

const SAMPLES = 7;
const TARGET_MS = 250;
const EVENTS_A_STEP = 3;

function open(folder: string, model: ModelSession): Runtime {
  return createRuntime({
    model,
    tools: [pay],
    policy: [{ decision: 'allow' }, { when: 'args.amount > 100', decision: 'ask' }],
    limits: { maxSteps: 1_000_000 },
    journal: sqliteJournal(join(folder, 'journal.db')),
  });
}

/** Writes a session whose last call is approved and not yet run. Gives its number of events. */
async function write(folder: string, events: number): Promise<number> {
  let steps = Math.ceil(events / EVENTS_A_STEP);
  const model = instantModel(({ tools }) =>
    tools.length === 0 ? 'Paid many invoices.' : [payment(String(steps), steps-- > 0 ? 20 : 250)],
  );
  const runtime = open(folder, model);
  const result = await runtime.run({ sessionId: 'long', text: 'Pay the invoices' });
  for (const { id } of result.waiting) await runtime.approve(id, { by: 'bench' });
  await runtime.close();
  return result.events.length;
}

async function resumeMs(folder: string): Promise<number> {
  const startedAt = performance.now();
  const runtime = open(
    folder,
    instantModel(() => 'Done.'),
  );
  const { status, events } = await runtime.resume('long');
  const elapsedMs = performance.now() - startedAt;
  await runtime.close();
  if (status !== 'completed' || !events.some(({ type }) => type === 'call_finished')) {
    throw new Error('The session did not resume.');
  }
  return elapsedMs;
}

async function measure(wanted: number): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  try {
    const events = await write(join(scratch, 'original'), wanted);
    const samples = Array.from({ length: SAMPLES }, () => {
      const copy = join(scratch, 'copy');
      rmSync(copy, { recursive: true, force: true });
      cpSync(join(scratch, 'original'), copy, { recursive: true });
      return Number(
        execFileSync(process.execPath, [...process.execArgv, import.meta.filename, copy]),
      );
    });
    const range = `${Math.min(...samples).toFixed(0)} to ${Math.max(...samples).toFixed(0)}`;
    console.log(
      `${events} events: ${median(samples).toFixed(0)} ms (median of ${SAMPLES}, ${range})`,
    );
    return median(samples);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const [, , folder] = process.argv;
if (folder) {
  process.stdout.write(String(await resumeMs(folder)));
} else {
  const [short, long] = [await measure(10_000), await measure(100_000)];
  console.log(`Target, under ${TARGET_MS} ms: ${short < TARGET_MS ? 'met' : 'missed'}.`);
  console.log(`Ten times the events took ${(long / short).toFixed(1)} times as long.`);
}
