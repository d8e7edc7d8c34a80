// Runs a second, the cost of a step, and the time to take over, on real Postgres and Temporal.
// Everything shares this machine. Usage: pnpm bench cluster [runs] [kills]
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { postgresJournal } from '@tollgate/adapter-postgres';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { temporalEngine } from '@tollgate/adapter-temporal';
import { Program, query, startPostgres, startTemporal, until } from '@tollgate/cluster';
import { ed25519Signer } from '@tollgate/ports';
import type { Engine, Journal } from '@tollgate/ports';
import { inProcessEngine } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { z } from 'zod';
import { HANG, payingRuntime } from './cluster-workload.ts';
import type { Placement } from './cluster-workload.ts';
import { median } from './workload.ts';

const PAYMENTS_A_RUN = 3;
const SUBMITTERS = 32;
const TAKEOVER_TARGET_S = 10;

const Count = z.coerce.number().int().positive();
const runs = Count.default(1000).parse(process.argv[2]);
const kills = Count.default(5).parse(process.argv[3]);

const { privateKey } = generateKeyPairSync('ed25519');
const key = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

const openJournal = ({ url, name }: Placement): Promise<Journal> =>
  postgresJournal({ url, schema: name, signer: ed25519Signer(key) });

async function startWorker(placement: Placement): Promise<Program> {
  const file = join(import.meta.dirname, 'cluster-worker.ts');
  const worker = new Program(process.execPath, [
    ...process.execArgv,
    file,
    JSON.stringify(placement),
  ]);
  await worker.says(/ready/);
  return worker;
}

/** From the first submission until no session is due. Every run must have completed. */
async function runsASecond(runtime: Runtime, engine: Engine, round: string): Promise<number> {
  const sessionIds = Array.from({ length: runs }, (_, index) => `${round}-${index}`);
  const unsent = sessionIds.values();
  async function submitter(): Promise<void> {
    for (const sessionId of unsent) {
      await runtime.submit({ sessionId, text: String(PAYMENTS_A_RUN) });
      await engine.wake(sessionId);
    }
  }
  const isAtRest = async (): Promise<boolean> =>
    (await runtime.sessions({ status: 'due', limit: 1 })).length === 0;

  const startedAt = performance.now();
  await Promise.all(Array.from({ length: SUBMITTERS }, submitter));
  await until('the runs', isAtRest);
  const seconds = (performance.now() - startedAt) / 1000;
  for (const sessionId of sessionIds) {
    const { status } = await runtime.status(sessionId);
    if (status !== 'completed') throw new Error(`${sessionId} is ${status}.`);
  }
  return runs / seconds;
}

async function reportRate(label: string, runtime: Runtime, engine: Engine): Promise<void> {
  await runsASecond(runtime, engine, 'warm-up');
  const rate = await runsASecond(runtime, engine, 'timed');
  console.log(`${label}: ${rate.toFixed(1)} runs/s`);
  await engine.close();
  await runtime.close();
}

async function embedded(label: string, journal: Journal): Promise<void> {
  const [runtime, engine] = [payingRuntime(journal), inProcessEngine()];
  await engine.work(runtime);
  await reportRate(label, runtime, engine);
}

async function onWorkers(placement: Placement, count: number): Promise<void> {
  const runtime = payingRuntime(await openJournal(placement));
  const workers = await Promise.all(Array.from({ length: count }, () => startWorker(placement)));
  const engine = temporalEngine({ address: placement.address, taskQueue: placement.name });
  await reportRate(`Postgres, Temporal, workers ×${count}`, runtime, engine);
  await Promise.all(workers.map((worker) => worker.stop()));
}

/** From a kill in the middle of a model call, until another worker makes that call again. */
async function takeover(placement: Placement): Promise<void> {
  const runtime = payingRuntime(await openJournal(placement));
  const engine = temporalEngine({ address: placement.address, taskQueue: placement.name });
  const workers = new Set([await startWorker(placement)]);
  const seconds: number[] = [];
  for (let kill = 0; kill < kills; kill++) {
    workers.add(await startWorker(placement));
    const sessionId = `${HANG}-${kill}.`;
    const holder = (): Program | undefined =>
      [...workers].find(({ output }) => output.includes(`began ${sessionId}`));
    await runtime.submit({ sessionId, text: sessionId });
    await engine.wake(sessionId);
    const victim = await until('the model call', holder);
    workers.delete(victim);
    const killedAt = performance.now();
    await victim.stop('SIGKILL');
    await until('the takeover', holder);
    seconds.push((performance.now() - killedAt) / 1000);
  }
  await Promise.all([...[...workers].map((one) => one.stop()), engine.close(), runtime.close()]);
  const longest = Math.max(...seconds);
  const verdict = longest < TAKEOVER_TARGET_S ? 'met' : 'missed';
  console.log(`Takeover: median ${median(seconds).toFixed(1)} s, at most ${longest.toFixed(1)} s`);
  console.log(`Target, under ${TAKEOVER_TARGET_S} s in ${kills} kills: ${verdict}.`);
}

/** Runs sessions one at a time, so that none shares a commit. Gives totals for each session. */
async function costOf(placement: Placement, payments: number): Promise<Record<string, number>> {
  const sessions = 100;
  const totals = async (): Promise<Record<string, number>> => {
    const [row = {}] = await query<Record<string, number>>(
      placement.url,
      `SELECT count(signature)::float AS "commits of events", count(*)::float AS events,
         pg_total_relation_size('${placement.name}.events')::float AS "bytes with the index",
         (pg_current_wal_lsn() - '0/0')::float AS "bytes of WAL"
       FROM ${placement.name}.events`,
    );
    return row;
  };
  const runtime = payingRuntime(await openJournal(placement));
  const before = await totals();
  for (let count = 0; count < sessions; count++) {
    const { sessionId } = await runtime.submit({ text: String(payments) });
    await runtime.advance(sessionId);
  }
  const after = Object.entries(await totals());
  await runtime.close();
  return Object.fromEntries(
    after.map(([what, total]) => [what, (total - (before[what] ?? 0)) / sessions]),
  );
}

async function reportCost(placement: Placement): Promise<void> {
  const steps = 10;
  const [bare, long] = [await costOf(placement, 0), await costOf(placement, steps)];
  for (const [what, fixed] of Object.entries(bare)) {
    const each = ((long[what] ?? NaN) - fixed) / steps;
    console.log(`${what}: ${fixed.toFixed(1)} a turn, and ${each.toFixed(1)} for each action`);
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const postgres = await startPostgres();
const place = (name: string, address = ''): Placement => ({
  url: postgres.address,
  address,
  name,
  key,
});
try {
  console.log(`${runs} runs of ${PAYMENTS_A_RUN} actions each, on a scripted model.`);
  await reportCost(place('cost'));
  await embedded('SQLite, in-process engine', sqliteJournal(join(scratch, 'journal.db')));
  await embedded('Postgres, in-process engine', await openJournal(place('embedded')));
  const temporal = await startTemporal();
  try {
    await onWorkers(place('one', temporal.address), 1);
    await onWorkers(place('two', temporal.address), 2);
    await takeover(place('takeover', temporal.address));
  } finally {
    await temporal.remove();
  }
} finally {
  await postgres.remove();
  rmSync(scratch, { recursive: true });
}
