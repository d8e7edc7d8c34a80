import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from './scratch.ts';

/** Writes to a file for as long as it lives, but for no more than a minute. */
const BEAT = 'i=0; while [ $((i += 1)) -lt 3000 ]; do echo >> beat; sleep 0.02; done';
const UNTIL_IT_BEATS = 'until [ -s beat ]; do sleep 0.02; done';

async function expectStill(at) {
  await sleep(100);
  const { size } = fs.statSync(at('beat'));
  await sleep(300);
  expect(fs.statSync(at('beat')).size).toBe(size);
}

/** What holds for a command with or without a sandbox. */
export function supervisionCases(sandbox) {
  const open = (commands) => scratch({}, () => ({ sandbox, commands }));

  test('gives the exit code, both streams in order, and what confined it', async () => {
    const script = 'echo 1; echo 2 >&2; echo 3 > /dev/stderr; cat; echo 4; exit 7';
    expect(await open().run(script)).toEqual({
      exitCode: 7,
      output: '1\n2\n3\n4\n',
      truncated: false,
      sandbox,
      network: sandbox === 'none',
    });
  });

  test('passes only the variables that were named', async () => {
    vi.stubEnv('PARENT_SECRET', 'hunter2');
    onTestFinished(() => vi.unstubAllEnvs());
    const { output } = await open({ env: { GRANTED: 'a b' } }).run('env');
    expect(output).toContain('GRANTED=a b\n');
    expect(output).not.toContain('hunter2');
  });

  test('a timeout ends a whole pipeline, and keeps its output so far', async () => {
    const { run, at } = open();
    const result = await run(`echo early; (${BEAT}) | cat`, { timeoutMs: 2000 });
    expect(result).toMatchObject({ exitCode: null, killedBy: 'timeout', output: 'early\n' });
    await expectStill(at);
  });

  test('a command is killed before the deadline of its operation', async () => {
    const deadline = Date.now() + 5000;
    expect((await open().run('sleep 60', { operation: { deadline } })).killedBy).toBe('timeout');
  });

  test('an abort ends it, with a result', async () => {
    const { run, at } = open();
    const controller = new AbortController();
    const running = run(`trap '' TERM; ${BEAT}`, { operation: { signal: controller.signal } });
    await vi.waitFor(() => fs.statSync(at('beat')), 60_000);
    controller.abort();
    expect(await running).toMatchObject({ exitCode: null, killedBy: 'abort' });
    await expectStill(at);
  });

  test('a background job ends with the command', async () => {
    const { run, at } = open();
    expect((await run(`(${BEAT}) & ${UNTIL_IT_BEATS}`)).exitCode).toBe(0);
    await expectStill(at);
  });

  test('long output keeps its head and tail, in whole characters', async () => {
    const script = 'printf a; yes 😀 | head -n 100000 | tr -d "\\n"; printf z';
    expect(await open().run(script, { maxOutputBytes: 22 })).toMatchObject({
      output: 'a😀😀\n[399984 bytes left out]\n😀😀z',
      truncated: true,
    });
  });

  test('a command that the system cannot take is refused', async () => {
    for (const script of ['echo \0', `: ${'x'.repeat(200_000)}`]) {
      await expect(open().run(script)).rejects.toMatchObject({ code: 'command_invalid' });
    }
  });
}
