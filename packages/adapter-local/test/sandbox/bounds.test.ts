// Each command here stops by itself at a small multiple of its bound, should the bound fail.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../scratch.ts';

const toolchains = [dirname(dirname(process.execPath))];
const bounded = (bounds) => scratch({}, () => ({ commands: { toolchains, ...bounds } })).run;
const node = (code) => `${process.execPath} -e '${code}'`;
const holding = (mb, ms) =>
  node(`const kept = Buffer.alloc(${mb} * 2 ** 20, 1); setTimeout(() => kept.length, ${ms})`);
const THREADS = node(
  'for (let i = 0; i < 20; i++) new worker_threads.Worker("setTimeout(() => {}, 8000)", { eval: true })',
);

test.each([
  [
    'processes',
    { maxProcesses: 60 },
    'for i in $(seq 100); do sleep 8 & done; wait',
    /60 processes/,
  ],
  ['threads', { maxProcesses: 20 }, THREADS, /20 processes and threads/],
  ['memory', { maxMemoryMb: 100 }, holding(250, 8000), /100 MB of memory/],
  [
    'memory in several processes',
    { maxMemoryMb: 150 },
    `for i in 1 2 3 4; do ${holding(60, 8000)} & done; wait`,
    /150 MB of memory/,
  ],
  ['/tmp', { maxTmpMb: 10 }, 'head -c 30000000 /dev/zero > /tmp/a; sleep 8', /10 MB in \/tmp/],
  ['/dev/shm', { maxTmpMb: 10 }, 'head -c 30000000 /dev/zero > /dev/shm/a; sleep 8', /10 MB in/],
])('a command is killed past its bound on %s, and told which', async (_, bounds, script, told) => {
  const { exitCode, output } = await bounded(bounds)(`echo begun; ${script}; echo survived`);
  expect(exitCode).toBeNull();
  expect(output).toMatch(told);
  expect(output).toContain(`raise commands.${Object.keys(bounds)[0]}`);
  expect(output).toContain('begun');
  expect(output).not.toContain('survived');
});

test("with nothing set, a command is killed past half of a container's memory", async () => {
  vi.spyOn(process, 'constrainedMemory').mockReturnValue(200 * 2 ** 20);
  const { output } = await bounded({})(`${holding(250, 8000)}; echo survived`);
  expect(output).toMatch(/^\n\[.*more than 100 MB of memory/);
});

test('a command is killed before it fills the disk, and the next can clear up', async () => {
  const { run, root, at } = scratch();
  // Filling a real disk would stop everything else, so a file named `full` stands for that.
  const { statfsSync } = fs;
  const spy = vi.spyOn(fs, 'statfsSync').mockImplementation((path) => ({
    ...statfsSync(path),
    ...(path === root && fs.existsSync(at('full')) && { bavail: 1 }),
  }));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  const { exitCode, output } = await run('touch full; sleep 8; echo survived');
  expect(exitCode).toBeNull();
  expect(output).toMatch(/^\n\[.*disk is nearly full/);
  expect((await run('sleep 0.2; rm full')).exitCode).toBe(0);
  expect(fs.existsSync(at('full'))).toBe(false);
});

test('the default bounds leave room for ordinary work', async () => {
  const script = `for i in $(seq 100); do sleep 0.3 & done; head -c 30000000 /dev/zero > /tmp/a; ${holding(250, 300)}`;
  expect(await bounded({})(script)).toMatchObject({ exitCode: 0, output: '' });
});

test('address space that is only reserved does not count', async () => {
  const reserving = node(
    'const kept = new WebAssembly.Memory({ initial: 16384 }); setTimeout(() => kept.buffer, 300)',
  );
  expect(await bounded({ maxMemoryMb: 100 })(reserving)).toMatchObject({ exitCode: 0 });
});

test('memory that forked processes share counts once', async () => {
  const script = `kept=$(head -c 20000000 /dev/zero | tr '\\0' a); for i in $(seq 12); do (sleep 0.5; :) & done; wait`;
  expect(await bounded({ maxMemoryMb: 150 })(script)).toMatchObject({ exitCode: 0 });
});

test('a bound must be a positive whole number', () => {
  expect(() => bounded({ maxMemoryMb: 0 })).toThrow(/commands.maxMemoryMb/);
});
