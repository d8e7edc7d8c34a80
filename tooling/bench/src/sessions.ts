// How long a long session takes to open, verify and resume, each time in a new process.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { ModelSession } from '@tollgate/ports';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { instantModel, median, pay, payment } from './workload.ts';

const SAMPLES = 15;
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

/** The least that any check of the whole journal must do: read, hash and parse each event. */
async function bareMs(folder: string): Promise<number> {
  const startedAt = performance.now();
  const database = new DatabaseSync(join(folder, 'journal.db'));
  const query = database.prepare('SELECT body, hash, key_id, signature FROM events');
  query.setReturnArrays(true);
  const events = (query.all() as string[][]).map((row): unknown => {
    hash('sha256', row.join('\n'));
    return JSON.parse(row[0] ?? '');
  });
  if (events.length === 0) throw new Error('The session is empty.');
  return performance.now() - startedAt;
}

const WORK = new Map([
  ['resume', resumeMs],
  ['bare', bareMs],
]);

function sampleMs(scratch: string, work: string): number {
  const copy = join(scratch, 'copy');
  rmSync(copy, { recursive: true, force: true });
  cpSync(join(scratch, 'original'), copy, { recursive: true });
  // Or the first commit would wait for the copy to reach the disk.
  appendFileSync(join(copy, 'journal.db'), '', { flush: true });
  const command = [...process.execArgv, import.meta.filename, work, copy];
  return Number(execFileSync(process.execPath, command));
}

function summaryOf(samples: readonly number[]): string {
  const [least, most] = [Math.min(...samples), Math.max(...samples)];
  return `${median(samples).toFixed(0)} ms (${least.toFixed(0)} to ${most.toFixed(0)})`;
}

async function measure(wanted: number): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  try {
    const events = await write(join(scratch, 'original'), wanted);
    const resumes: number[] = [];
    const bare: number[] = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      resumes.push(sampleMs(scratch, 'resume'));
      bare.push(sampleMs(scratch, 'bare'));
    }
    console.log(`${events} events, medians of ${SAMPLES}: ${summaryOf(resumes)}`);
    console.log(`  only reading, hashing and parsing them: ${summaryOf(bare)}`);
    return median(resumes);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const [, , name = '', folder = ''] = process.argv;
const work = WORK.get(name);
if (work) {
  process.stdout.write(String(await work(folder)));
} else {
  const [short, long] = [await measure(10_000), await measure(100_000)];
  console.log(`Target, under ${TARGET_MS} ms: ${short < TARGET_MS ? 'met' : 'missed'}.`);
  console.log(`Ten times the events took ${(long / short).toFixed(1)} times as long.`);
}
