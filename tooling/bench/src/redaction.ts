// Whether redaction is linear in the text, and what share of a step's CPU it takes.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { Redactor } from '@tollgate/types/internal';
import { z } from 'zod';
import { instantModel, median, payment } from './workload.ts';

const SAMPLES = 7;
const SOURCES = join(import.meta.dirname, '../../../packages/toolset/src/schema');
const STEPS = 200;
const SIZES = [1, 4, 16].map((factor) => factor * 256 * 1024);

const token = (): string => randomBytes(24).toString('base64');
const secrets = [...Array.from({ length: 8 }, token), 'invented/pass"w 1', `${'a'.repeat(2000)}b`];
const source = readdirSync(SOURCES)
  .map((name) => readFileSync(join(SOURCES, name), 'utf8'))
  .join('');
const filled = (unit: string, length: number): string =>
  Buffer.alloc(length, unit).toString('latin1');

async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function medianCpuMs(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) times.push(await cpuMs(work));
  return median(times);
}

/** Each but the first is aimed at one pattern, and fills the text with near misses or with hits. */
const TEXTS = {
  'Source code': source,
  'Near misses of a repetitive secret': 'a',
  'Only secrets': 'invented/pass"w 1',
  'Escapes in escapes': 'invented %25255C\\\\\\\\',
  'URLs with no end': '://a:b',
  'Encoded URLs with no end': '%40%3A%2F%2Fa%3A%2F',
  'Long passwords with no host': `://a:${'@:'.repeat(600)}`,
  'Starts of tokens': 'eyJ sk- ghp_ Bearer AKIA',
  'One endless token': 'eyJsk-',
  'Settings with no end': `secret:${'1a'.repeat(200)}(`,
  'Basic, again and again': 'Basic+',
  'Edges of private keys': `-----END PRIVATE KEY-----${` ${'A'.repeat(39)}`.repeat(50)} ${'A'.repeat(64)}.`,
};

const redactor = new Redactor(secrets);
console.log(`ns of CPU a character, at ${SIZES.map((size) => size / 1024).join(', ')} KiB`);
for (const [name, unit] of Object.entries(TEXTS)) {
  const figures: string[] = [];
  for (const size of SIZES) {
    const text = filled(unit, size);
    const nanoseconds = ((await medianCpuMs(() => redactor.redact(text))) * 1e6) / size;
    figures.push(nanoseconds.toFixed(1).padStart(7));
  }
  console.log(`${figures.join('')}  ${name}`);
}

async function runSteps(result: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  let step = 0;
  const pay = defineTool({
    name: 'pay',
    description: 'Pay an invoice',
    input: z.object({ invoice: z.string(), amount: z.number() }),
    effect: 'external',
    execute: () => result,
  });
  const runtime = createRuntime({
    model: instantModel(() => (step++ < STEPS ? [payment(String(step), 1)] : 'Done.')),
    tools: [pay],
    policy: [{ decision: 'allow' }],
    limits: { maxSteps: STEPS + 1, contextWindowTokens: 100_000_000 },
    journal: sqliteJournal(join(folder, 'journal.db')),
    secrets,
  });
  const { status } = await runtime.run({ text: 'Pay them all' });
  await runtime.close();
  rmSync(folder, { recursive: true });
  if (status !== 'completed') throw new Error(`The run ended as ${status}.`);
}

/** Every use of a redactor during some work, to be made again. */
async function usesDuring(work: () => Promise<void>): Promise<(() => unknown)[]> {
  type Method = (this: Redactor, ...given: unknown[]) => unknown;
  const methods = Redactor.prototype as unknown as Record<string, Method>;
  const originals = Object.getOwnPropertyDescriptors(methods);
  const uses: (() => unknown)[] = [];
  let depth = 0;
  for (const name of Object.keys(originals)) {
    const method = methods[name];
    if (name === 'constructor' || !method) continue;
    methods[name] = function (...given) {
      if (depth++ === 0) uses.push(() => method.apply(this, given));
      const result = method.apply(this, given);
      depth--;
      return result;
    };
  }
  await work();
  Object.defineProperties(methods, originals);
  return uses;
}

// Two runs differ by more than redaction costs, so its calls are timed apart, and not by subtraction.
for (const size of [1024, 10 * 1024, 50 * 1024]) {
  const result = filled(source, size);
  const uses = await usesDuring(() => runSteps(result));
  const shares: number[] = [];
  const steps: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const allMs = await cpuMs(() => runSteps(result));
    const redactionMs = await cpuMs(() => uses.forEach((use) => use()));
    steps.push(allMs / STEPS);
    shares.push((100 * redactionMs) / (allMs - redactionMs));
  }
  const [share, stepMs] = [median(shares).toFixed(1), median(steps).toFixed(2)];
  console.log(`Results of ${size / 1024} KiB: adds ${share}% to a step of ${stepMs} ms of CPU`);
}
