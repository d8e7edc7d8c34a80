// What a page and a proof cost in a large store, and what keeping the index and the log up adds to a
// call. Usage: pnpm bench find [CALLS] [FOLDER]. A folder that is given is filled once, and kept.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { verifyProof } from '@tollgate/runtime';
import type { CallRequest, ListedCall, Runtime } from '@tollgate/runtime';
import { z } from 'zod';
import { judge, median } from '../workload.ts';
import { callOf, CALLS_A_SESSION, sessionOf, shopOn } from './shop.ts';

const TARGET = { pageMs: 50, upkeep: 0.15 };
const CALLS_AT_ONCE = 200;
const TRIES = 9;
const [WARM_UP_ROUNDS, ROUNDS, CALLS_A_ROUND] = [3, 15, 640];

const calls = z.coerce.number().int().min(10_000).default(1_000_000).parse(process.argv[2]);
const sessions = calls / CALLS_A_SESSION;
const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const path = join(process.argv[3] ?? scratch, 'journal.db');

async function fill(): Promise<void> {
  const runtime = shopOn(sqliteJournal(path));
  const first = CALLS_A_SESSION * (await runtime.count('sessions'));
  for (let start = first; start < calls; start += CALLS_AT_ONCE) {
    const numbers = Array.from({ length: CALLS_AT_ONCE }, (_, offset) => start + offset);
    await Promise.all(numbers.map((number) => runtime.call(callOf(number, sessions))));
    if (start % 100_000 === 0) console.error(`${start} calls`);
  }
  await runtime.checkpoint();
  await runtime.close();
}

/** Asks for the `step`th time, and gives how many it has found. */
type Question = (step: number) => Promise<number>;

const REASON_WORDS = ['late', 'post', 'size', 'twice', 'never'];

/** Requests are read from their sessions. Five words take turns, so that the cache never has those. */
function questionsOf(runtime: Runtime, middle: number): Record<string, Question> {
  const spread = (step: number): number => Math.floor(((step + 0.5) / TRIES) * calls);
  const customer = (step: number): CallRequest['attributes'] =>
    callOf(spread(step), sessions).attributes;
  const list = async (page: Promise<{ items: unknown[] }>): Promise<number> =>
    (await page).items.length;
  return {
    Sessions: async () => (await runtime.sessions()).length,
    'Sessions that wait': async () => (await runtime.sessions({ status: 'waiting' })).length,
    'Sessions, by a rare word': async (step) =>
      (await runtime.sessions({ search: `o${spread(step)}` })).length,
    "A tenant's sessions, by common words": async () =>
      (await runtime.sessions({ tenant: 't1', search: 'wrong size' })).length,
    Calls: () => list(runtime.calls()),
    'Calls, half way down': () => list(runtime.calls({ tool: 'refund', until: middle })),
    "A customer's refunds": (step) =>
      list(runtime.calls({ tool: 'refund', attributes: customer(step) })),
    'Calls, by a rare word': (step) => list(runtime.calls({ search: `o${spread(step) + 1}` })),
    "A tenant's refunds, by common words": () =>
      list(runtime.calls({ tenant: 't1', tool: 'refund', search: 'charged twice' })),
    'Calls, by common words that never meet': () => list(runtime.calls({ search: 'late size' })),
    'Open requests, by a word': (step) =>
      list(runtime.requests({ search: REASON_WORDS[step % REASON_WORDS.length] })),
    'Open requests, asked again': () => list(runtime.requests()),
  };
}

async function timeEach(name: string, ask: Question): Promise<number> {
  const samples: number[] = [];
  let found = 0;
  for (let step = 0; step < TRIES; step++) {
    const start = performance.now();
    found = await ask(step);
    samples.push(performance.now() - start);
  }
  const [middle, worst] = [median(samples), Math.max(...samples)];
  console.log(`${name}: ${middle.toFixed(1)} ms, at worst ${worst.toFixed(1)}; ${found} found`);
  return middle;
}

async function measureQuestions(): Promise<void> {
  const runtime = shopOn(sqliteJournal(path));
  const publicKeys = await runtime.publicKeys();
  const callIn = async (number: number): Promise<ListedCall> => {
    const [call] = (await runtime.calls({ sessionId: sessionOf(number), limit: 1 })).items;
    if (!call) throw new Error('A session has no call.');
    return call;
  };
  const medians: number[] = [];
  for (const [name, ask] of Object.entries(questionsOf(runtime, (await callIn(calls / 2)).time)))
    medians.push(await timeEach(name, ask));
  const proved = await Promise.all(
    Array.from({ length: TRIES }, (_, step) => callIn(Math.floor((step / TRIES) * calls))),
  );
  async function prove(step: number): Promise<number> {
    const { sessionId = '', id = '' } = proved[step] ?? {};
    const { ok } = await verifyProof(await runtime.prove(sessionId, id), { publicKeys });
    if (!ok) throw new Error('A proof does not verify.');
    return 1;
  }
  medians.push(await timeEach('A proof, made and verified', prove));
  judge(`a page or a proof in under ${TARGET.pageMs} ms`, Math.max(...medians) < TARGET.pageMs);
  await timeEach('Counting all calls, which has no target', () => runtime.count('calls'));
  await runtime.close();
}

/** The same store, where a trigger turns every mark away, and so nothing is ever indexed or logged. */
function setUpkeep(isOn: boolean): void {
  const database = new DatabaseSync(path, { timeout: 5000 });
  database.exec(
    isOn
      ? 'DROP TRIGGER IF EXISTS no_marks'
      : 'CREATE TRIGGER no_marks BEFORE INSERT ON index_marks BEGIN SELECT RAISE(IGNORE); END',
  );
  database.close();
}

/** Calls one after another. The two kinds of round take turns, and each ends with all caught up. */
async function measureUpkeep(
  name: string,
  sessionFor: (number: number) => string,
): Promise<number> {
  const runtime = shopOn(sqliteJournal(path));
  const samples = { on: [] as number[], off: [] as number[] };
  let number = Date.now() * 1000;
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const upkeep of ['off', 'on'] as const) {
      setUpkeep(upkeep === 'on');
      const before = process.cpuUsage();
      for (const end = number + CALLS_A_ROUND; number < end; number++)
        await runtime.call({ ...callOf(number, sessions), sessionId: sessionFor(number) });
      await runtime.updateIndex();
      const { user, system } = process.cpuUsage(before);
      if (round >= 0) samples[upkeep].push((user + system) / 1000 / CALLS_A_ROUND);
    }
  }
  await runtime.close();
  const added = median(samples.on.map((ms, round) => ms / (samples.off[round] ?? NaN))) - 1;
  const [on, off] = [samples.on, samples.off].map((ms) => median(ms).toFixed(2));
  console.log(`${name}: ${on} ms of CPU a call, against ${off}: ${(100 * added).toFixed(0)}% more`);
  return added;
}

try {
  await fill();
  console.log(
    `${calls} calls in ${sessions} sessions, ${Math.round(statSync(path).size / 2 ** 20)} MiB`,
  );
  await measureQuestions();
  const added = await measureUpkeep('Ten calls a session', sessionOf);
  judge(`the index and the log add under ${100 * TARGET.upkeep}%`, added < TARGET.upkeep);
  await measureUpkeep('A new session for each call', (number) => `one-${number}`);
} finally {
  rmSync(scratch, { recursive: true });
}
