import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { compile } from '@tollgate/presets/programs';
import { expect, onTestFinished, test } from 'vitest';
import { simulate } from '../src/simulate.ts';

const BIN = await compile(new URL('../src/bin.ts', import.meta.url));

async function traceOf(options) {
  const lines = [];
  await simulate({
    from: 1,
    seeds: 1,
    sweepEvery: 0,
    ...options,
    trace: (line) => lines.push(line),
  });
  return lines;
}

function command(...args) {
  return promisify(execFile)(process.execPath, [BIN, ...args]);
}

test('a seed plays out the same, alone or after others', async () => {
  const [first, second] = [await traceOf({ from: 7 }), await traceOf({ from: 8 })];
  expect(first).not.toEqual(second);
  expect(await traceOf({ from: 7, seeds: 2 })).toEqual([...first, ...second]);
});

test('seeds play out the same on SQLite as in memory', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-simulation-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  let opened = 0;
  const openJournal = () => sqliteJournal(join(folder, `${++opened}.db`));
  expect(await traceOf({ seeds: 20, openJournal })).toEqual(await traceOf({ seeds: 20 }));
  expect(opened).toBe(20);
});

test('a sweep crashes, steers, cancels and denies at each commit and send of the seed', async () => {
  const isBoundary = (line) => / ms: (commit|refused commit|inbox of)/.test(line);
  // The first seed that is short, and not trivial.
  let [from, stored] = [0, []];
  while (stored.length < 4 || stored.length > 8) {
    const plain = await traceOf({ from: ++from });
    const calm = plain.findIndex((line) => line.endsWith(' calm'));
    stored = plain.slice(0, calm).filter(isBoundary);
  }
  const { trials, coverage } = await simulate({ from, seeds: 1, sweepEvery: 1 });
  expect(trials).toBeGreaterThan(6 * stored.length);
  expect(coverage['crashes before a write']).toBeGreaterThanOrEqual(stored.length);
  expect(coverage['crashes after a write']).toBeGreaterThanOrEqual(stored.length);
  expect(coverage['sendings just before a write']).toBeGreaterThanOrEqual(4 * stored.length);
});

test('the command replays one forced crash in another process', async () => {
  const lines = await traceOf({ from: 3, force: { boundary: 1, trouble: 'crash_after' } });
  const { stdout } = await command(
    ...'--from 3 --seeds 1 --sweep-every 0 --force crash_after:1 --trace'.split(' '),
  );
  expect(lines).not.toEqual(await traceOf({ from: 3 }));
  expect(stdout).toContain(lines.join('\n'));
  expect(stdout).toContain('1 seeds (0 swept), 1 trials, 0 failures');
});

test('the command refuses a count that would run nothing', async () => {
  await expect(command('--seeds', '100,000')).rejects.toMatchObject({
    stderr: expect.stringContaining('Give a whole number from 1'),
  });
});
