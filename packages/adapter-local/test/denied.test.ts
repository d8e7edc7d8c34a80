import * as fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { localWorkspace } from '../src/index.ts';
import { operation } from './operation.ts';
import { scratch } from './scratch.ts';

afterEach(() => vi.unstubAllEnvs());

const listed = async (workspace) =>
  (await workspace.list(operation, { path: '.', recursive: true, maxEntries: 99 })).entries.map(
    ({ path }) => path,
  );

async function expectProtected(workspace, paths) {
  for (const path of paths) {
    for (const use of ['read', 'write', 'list']) {
      const request = { path, maxBytes: 9, maxEntries: 9, bytes: Buffer.from('x') };
      await expect(workspace[use](operation, request), `${use} ${path}`).rejects.toMatchObject({
        code: 'path_protected',
      });
    }
  }
}

test('.env files are denied at any depth, by any spelling, but examples are not', async () => {
  const files = { '.env': 'a', 'app/.env.local': 'b', '.env.example': 'c', 'env.ts': 'd' };
  const { workspace, at } = scratch(files);
  fs.symlinkSync('.env', at('alias'));
  fs.symlinkSync('env.ts', at('.env.link'));
  const spellings = ['.env', './app/../.env', '.ENV', 'alias', '.env.link', at('.env')];
  await expectProtected(workspace, [...spellings, 'app/.env.local', 'new/.env']);
  expect(await listed(workspace)).toEqual(['.env.example', 'alias', 'app', 'env.ts']);
});

test('a path as commands print it names the same file, under the same rules', async () => {
  const { workspace } = scratch({ 'src/a': '', '.env': '', '../outside': '' });
  expect(await workspace.resolve(operation, '/workspace/src/a')).toBe('src/a');
  expect(await workspace.resolve(operation, '/workspace')).toBe('.');
  await expectProtected(workspace, ['/workspace/.env']);
  await expect(workspace.resolve(operation, '/workspace/../outside')).rejects.toMatchObject({
    code: 'path_outside_workspace',
  });
});

test('patterns read as in .gitignore, and add to the default unless they lift it', async () => {
  const files = {
    '.env': '',
    '.env.test': '',
    'keys/a': '',
    'src/keys': '',
    'a/b.pem': '',
    top: '',
    'a/top': '',
    '...': '',
  };
  const { workspace } = scratch(files, () => ({
    denied: ['keys/', '*.pem', '/top', '!.env.test'],
  }));
  await expectProtected(workspace, ['.env', 'keys', 'keys/a', 'keys/new', 'a/b.pem', 'top']);
  expect(await listed(workspace)).toEqual(['...', '.env.test', 'a', 'a/top', 'src', 'src/keys']);
});

test('a workspace that holds the home folder hides the usual credentials in it', async () => {
  const { workspace } = scratch({ '.ssh/id': 'key', notes: '' }, (at) => {
    vi.stubEnv('HOME', at('.'));
    return {};
  });
  await expectProtected(workspace, ['.ssh/id', '.aws/credentials']);
  expect(await listed(workspace)).toEqual(['notes']);
});

test.each([
  [{ denied: ['./secret'] }, ['denied', 0]],
  ...[
    '*.{pem,key}',
    'a|b',
    '~/.ssh',
    'keys\\prod',
    '^keys',
    'a//b',
    'a/../b',
    ' keys',
    'a\nb',
    'keys/, *.pem',
    '[ab',
  ].map((pattern) => [{ denied: ['fine', pattern] }, ['denied', 1]]),
  [{ hidden: ['~/.secrets'] }, ['hidden', 0]],
  [{ readOnly: ['config/*.yaml'] }, ['readOnly', 0]],
  [{ sandbox: 'off' }, ['sandbox']],
  [{ commands: { netwrk: true } }, ['commands', 'netwrk']],
])('an option that would protect nothing is refused: %j', (options, path) => {
  const refused = expect.objectContaining({ code: 'workspace_invalid', path });
  expect(() => localWorkspace(scratch().root, options)).toThrow(refused);
});

test('a denied pattern that is a path on the host is refused', () => {
  const { root } = scratch();
  expect(() => localWorkspace(root, { denied: [`${root}/keys`] })).toThrow(
    /start at the workspace/,
  );
});

test.each([
  ['*.[!t]ey', 'a.key', 'a.tey'],
  ['*.[^t]ey', 'a.key', 'a.tey'],
  ['\\[id\\].ts', '[id].ts', 'i.ts'],
  ['my keys/', 'my keys/a', 'keys/a'],
])('the denied pattern %s hides %s, and not %s', async (pattern, hidden, shown) => {
  const workspace = localWorkspace(scratch().root, { denied: [pattern] });
  await expect(workspace.resolve(operation, hidden)).rejects.toMatchObject({
    code: 'path_protected',
  });
  expect(await workspace.resolve(operation, shown)).toBe(shown);
});
