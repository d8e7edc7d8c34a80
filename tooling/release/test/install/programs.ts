import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scriptedModelServer } from '@tollgate/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

/** What a user's shell would have: nothing of the package manager or the tests that run this. */
const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cache))|pnpm_|node_(path|options|env)$|turbo_hash)/i.test(name),
  ),
);

export async function run(cwd, program, args, env = {}) {
  const options = { cwd, env: { ...userEnvironment, ...env }, maxBuffer: 64 * 1024 * 1024 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

export async function npmInstall(folder, packages, env?) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await run(folder, 'npm', ['install', '--no-audit', '--no-fund', ...packages], env);
}

/** The first things that a user would try, with the command as it is installed in `folder`. */
export function testCommand(folder) {
  const tollgate = join(folder, 'node_modules/.bin/tollgate');
  const state = { XDG_STATE_HOME: `${folder}-state` };

  async function modelFlags(script) {
    const model = await scriptedModelServer(script);
    onTestFinished(() => model.close());
    return ['--base-url', model.baseUrl, '--model', 'scripted'];
  }

  test('tollgate demo pays once', async () => {
    const story = await run(folder, tollgate, ['demo'], state);
    expect(story).toMatch(/SIGKILL.*outcome unknown.*ledger: 1 payment.*events verified/s);
  });

  test('tollgate run writes a file', async () => {
    const write = { calls: [{ name: 'write_file', args: { path: 'a.txt', content: 'Hello' } }] };
    const flags = [...(await modelFlags([write, 'Written.'])), '--allow', 'write_file', '--json'];
    const result = JSON.parse(await run(folder, tollgate, ['run', 'Write', ...flags], state));
    expect(result).toMatchObject({ status: 'completed', finalOutput: 'Written.' });
    expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('Hello');
  });

  test('tollgate serve serves its page', async () => {
    const args = ['serve', '--port', '0', ...(await modelFlags([]))];
    const server = spawn(tollgate, args, { cwd: folder, env: { ...userEnvironment, ...state } });
    const exited = once(server, 'exit');
    onTestFinished(() => server.kill('SIGKILL'));
    let printed = '';
    for (const output of [server.stdout, server.stderr])
      output.on('data', (data) => (printed += data));
    const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;
    await vi.waitFor(() => expect(printed).toMatch(ADDRESS), { timeout: 60_000 });

    const [address] = printed.match(ADDRESS);
    const page = await (await fetch(address)).text();
    const script = await fetch(new URL(page.match(/<script[^>]* src="([^"]+)"/)[1], address));
    expect([script.status, script.headers.get('content-type')]).toEqual([
      200,
      expect.stringContaining('javascript'),
    ]);
    await script.text();
    server.kill('SIGTERM');
    expect(await exited).toEqual([0, null]);
  });
}
