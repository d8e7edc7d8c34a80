// What an allowed direct call, and an automation's tool step, cost on SQLite. It needs strace.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { judge, median } from '../workload.ts';
import { bareCommits, CALLS, commitsOfACall, directCalls, newJournalIn } from './subjects.ts';
import type { Subject } from './subjects.ts';

const WARM_UP_ROUNDS = 10;
const ROUNDS = 20;
const CALLS_A_ROUND = 200;
/** A step's cost is the difference between two runs, so that a run's own start and end drop out. */
const [FEW_STEPS, MANY_STEPS] = [10, 60];
const TARGET = { syncsACall: 2, cpuRatio: 1.5, commitsAStep: 4 };
/** The gap that docs/benchmarks.md calls a tie. */
const MAX_FLAT_GROWTH = 1.3;
const BARE = 'Two bare commits';

const KINDS = ['syncs', 'commits', 'reads', 'claims'] as const;
type Counts = Record<(typeof KINDS)[number], number>;

const countsOf = (of: (kind: keyof Counts) => number): Counts =>
  Object.fromEntries(KINDS.map((kind) => [kind, Number(of(kind).toFixed(2))])) as Counts;

/** Syncs are the system calls themselves, so they include those of SQLite's checkpoints. */
function count(scratch: string): Record<string, Counts> {
  const log = join(scratch, 'strace.log');
  const child = [join(import.meta.dirname, 'counted-child.ts'), scratch, FEW_STEPS, MANY_STEPS];
  const strace = ['-f', '--seccomp-bpf', '-e', 'trace=fsync,fdatasync,write', '-o', log];
  const args = [...strace, process.execPath, ...process.execArgv, ...child].map(String);
  const lines = execFileSync('strace', args, { encoding: 'utf8' }).split('begin\n').slice(1);
  const traces = readFileSync(log, 'utf8').split('write(1, "begin').slice(1);
  const rows = lines.map((line, index): [string, Counts] => {
    const { name, times, ...asked } = JSON.parse(line) as Counts & { name: string; times: number };
    const [trace = ''] = traces[index]?.split('write(1, "{') ?? [];
    const totals = { ...asked, syncs: trace.match(/ f(data)?sync\(/g)?.length ?? 0 };
    return [name, countsOf((kind) => totals[kind] / times)];
  });
  const { [FEW_STEPS]: few, [MANY_STEPS]: many, ...calls } = Object.fromEntries(rows);
  if (!few || !many) throw new Error('The runs were not counted.');
  const step = countsOf((kind) => (many[kind] - few[kind]) / (MANY_STEPS - FEW_STEPS));
  return { ...calls, 'A tool step': step };
}

/** User and system time of the whole process, so with the collector's and the compiler's threads. */
async function cpuMsOf(subject: Subject): Promise<number> {
  const before = process.cpuUsage();
  for (let done = 0; done < CALLS_A_ROUND; done++) await subject();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / CALLS_A_ROUND;
}

/** The subjects take turns, so that a change in the machine's speed falls on all of them. */
async function time(scratch: string): Promise<Map<string, number[]>> {
  const subjects = new Map([[BARE, bareCommits(scratch, await commitsOfACall(scratch))]]);
  for (const [name, terms] of Object.entries(CALLS))
    subjects.set(name, directCalls(newJournalIn(scratch), terms));
  const samples = new Map([...subjects.keys()].map((name) => [name, [] as number[]]));
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    for (const [name, subject] of subjects) {
      const cpuMs = await cpuMsOf(subject);
      if (round >= 0) samples.get(name)?.push(cpuMs);
    }
  }
  return samples;
}

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
try {
  const counts = count(scratch);
  console.table(counts);
  const hasTwo = (name: string): boolean =>
    counts[name]?.commits === TARGET.syncsACall &&
    Math.round(counts[name].syncs) === TARGET.syncsACall;
  judge('two synced commits a call', Object.keys(CALLS).every(hasTwo));
  const { commits = NaN } = counts['A tool step'] ?? {};
  judge(`at most ${TARGET.commitsAStep} commits a tool step`, commits <= TARGET.commitsAStep);

  const samples = await time(scratch);
  const ratiosOf = (name: string): number[] =>
    samples.get(name)?.map((cpuMs, round) => cpuMs / (samples.get(BARE)?.[round] ?? NaN)) ?? [];
  for (const [name, cpuMs] of samples) {
    const ratio = median(ratiosOf(name)).toFixed(2);
    console.log(`${name}: ${median(cpuMs).toFixed(2)} ms of CPU, ${ratio} times the bare commits`);
  }
  const isCheap = (name: string): boolean => median(ratiosOf(name)) <= TARGET.cpuRatio;
  judge(`at most ${TARGET.cpuRatio} times their CPU`, Object.keys(CALLS).every(isCheap));

  const long = ratiosOf('One long session');
  const growth = median(long.slice(-ROUNDS / 4)) / median(long.slice(0, ROUNDS / 4));
  console.log(`In the long session, the last calls cost ${growth.toFixed(2)} times the first.`);
  judge('flat as a session grows', growth < MAX_FLAT_GROWTH);
} finally {
  rmSync(scratch, { recursive: true });
}
