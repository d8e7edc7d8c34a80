import * as fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { localWorkspace } from '../src/index.ts';
import { operation } from './operation.ts';
import { scratch } from './scratch.ts';
import { ORDINARY, PRIVATE_KEY, SECRETS } from './secrets.ts';

afterEach(() => vi.unstubAllEnvs());

const read = (workspace, path) =>
  workspace.read(operation, { path, maxBytes: 9999 }).then(
    ({ bytes }) => Buffer.from(bytes).toString(),
    ({ code }) => code,
  );

async function listed(workspace) {
  const { entries } = await workspace.list(operation, {
    path: '.',
    recursive: true,
    maxEntries: 999,
  });
  return entries.filter(({ kind }) => kind === 'file').map(({ path }) => path);
}

test('the usual secrets are withheld, and what only looks like one is not', async () => {
  const { workspace } = scratch({ ...SECRETS, ...ORDINARY });
  for (const path of Object.keys(SECRETS)) {
    expect(await read(workspace, path), path).toBe('path_protected');
    const write = workspace.write(operation, { path, bytes: Buffer.from('x') });
    await expect(write, path).rejects.toMatchObject({ code: 'path_protected' });
  }
  for (const [path, text] of Object.entries(ORDINARY)) {
    expect(await read(workspace, path), path).toBe(text);
  }
  expect(await listed(workspace)).toEqual(Object.keys(ORDINARY).sort());
});

test('a link, hard or soft, shows no more than its target', async () => {
  const { workspace, at } = scratch({ ...SECRETS, plain: 'open', '.env': 'hunter2' });
  for (const [index, path] of ['.env', '.envrc', '.aws/credentials', 'deploy'].entries()) {
    fs.symlinkSync(path, at(`soft${index}.md`));
    fs.linkSync(at(path), at(`hard${index}.md`));
    expect(await read(workspace, `soft${index}.md`), path).toBe('path_protected');
    expect(await read(workspace, `hard${index}.md`), path).toBe('path_protected');
  }
  fs.linkSync(at('plain'), at('twin'));
  expect(await read(workspace, 'twin')).toBe('open');
});

test('a named file is let through, and no other with it', async () => {
  const files = { ...SECRETS, '.aws/config': 'open', 'dev.pem': PRIVATE_KEY };
  const denied = ['!.aws/config', '!/dev.pem', '!server.key', '!*.json', '!certs'];
  const { workspace } = scratch(files, () => ({ denied }));
  expect(await listed(workspace)).toEqual(['.aws/config', 'certs/server.key', 'dev.pem']);
  expect(await read(workspace, 'dev.pem')).toBe(PRIVATE_KEY);
  expect(await read(workspace, '.aws/credentials')).toBe('path_protected');
  await expect(workspace.resolve(operation, 'deploy')).rejects.toThrow(/after a `!`, to `denied`/);
});

test('a workspace inside the home folder knows the names above it', async () => {
  const { at } = scratch({ '.config/gh/hosts.yml': 'hunter2', '.config/nvim/init.lua': '' });
  vi.stubEnv('HOME', at('.'));
  expect(await listed(localWorkspace(at('.config')))).toEqual(['nvim/init.lua']);
});

test.each([
  ['url = https://me:hunter2@git.example/a', true],
  ['url = https://hunter2@git.example/a', true],
  ['extraHeader = AUTHORIZATION: basic hunter2', true],
  ['url = ssh://git@git.example/a', false],
  ['url = git@git.example:a', false],
])("git's settings with %s are withheld: %s", async (line, isWithheld) => {
  const paths = ['.git/config', '.git/modules/lib/config'];
  const { workspace } = scratch(Object.fromEntries(paths.map((path) => [path, `\t${line}\n`])));
  for (const path of paths) {
    expect(await read(workspace, path)).toBe(isWithheld ? 'path_protected' : `\t${line}\n`);
  }
});
