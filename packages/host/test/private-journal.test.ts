import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localWorkspace } from '@tollgate/adapter-local';
import * as sqlite from '@tollgate/adapter-sqlite';
import { createRuntime } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { builtinTools } from '@tollgate/tools';
import { expect, onTestFinished, test } from 'vitest';

function project() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-private-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  fs.mkdirSync(join(root, 'src'));
  fs.writeFileSync(join(root, 'src/a.ts'), 'open');
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
  const staged = () => git('add', '-A') + git('ls-files');
  return { root, at: (path) => join(root, path), git, staged };
}

async function play(root, path, calls) {
  const model = scriptedModel([
    ...calls.map(([name, args]) => ({ calls: [{ name, args }] })),
    'Done.',
  ]);
  const runtime = createRuntime({
    model,
    tools: Object.values(builtinTools),
    workspace: localWorkspace(root),
    journal: sqlite.sqliteJournal(join(root, path)),
  });
  onTestFinished(() => runtime.close());
  await runtime.run({ sessionId: 'test', text: 'Go.' });
  const codes = (await runtime.receipts('test')).map(({ outcome }) => outcome.code);
  const replies = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  return { runtime, codes, replies };
}

const PATHS = ['.tollgate/journal.db', 'agent.db', 'src/my [log].md', 'test/fixtures/state'];

test.each(PATHS)('a journal at %s is kept from tools, and out of git', async (path) => {
  const { root, git, staged } = project();
  git('init', '-q');
  const { runtime, codes, replies } = await play(root, path, [
    ['list_files', {}],
    ['search_files', { pattern: 'PRIVATE|open' }],
    ...['', '-wal', '-shm', '.key'].map((suffix) => ['read_file', { path: path + suffix }]),
  ]);
  expect(codes.slice(2)).toEqual(Array(4).fill('capability_denied'));
  expect(JSON.stringify(replies.slice(0, 2))).toContain('src/a.ts:1:open');
  expect(JSON.stringify(replies.slice(0, 2))).not.toContain(path);
  expect(JSON.stringify(await runtime.export('test'))).not.toContain('PRIVATE KEY');
  expect(staged()).toBe('src/a.ts\n');
});

test('a journal stays out of a repository that is made later', async () => {
  const { root, at, git, staged } = project();
  fs.writeFileSync(at('.gitignore'), 'dist');
  fs.writeFileSync(at('dist'), '');
  await play(root, 'agent.db', []);
  git('init', '-q');
  expect(staged()).toBe('.gitignore\nsrc/a.ts\n');
});

test.runIf(process.platform === 'linux')('looking at an open journal keeps its locks', async () => {
  const { root, at } = project();
  await play(root, 'agent.db', [
    ['list_files', {}],
    ['read_file', { path: 'agent.db' }],
  ]);
  const locks = fs.readFileSync('/proc/locks', 'utf8');
  for (const name of ['agent.db', 'agent.db-shm']) {
    expect(locks, name).toContain(`:${fs.statSync(at(name)).ino} `);
  }
});

test('a backup is whole, and as private as its journal', async () => {
  const { root, at, git, staged } = project();
  git('init', '-q');
  await play(root, '.tollgate/journal.db', []);
  const backUp = () => sqlite.backUpJournal(at('.tollgate/journal.db'), at('monday'));
  await backUp();
  await expect(backUp()).rejects.toThrow(/give the backup a new name/);
  const copies = ['monday', 'monday.key'];
  expect(copies.map((name) => fs.statSync(at(name)).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(staged()).toBe('src/a.ts\n');
  const { codes } = await play(
    root,
    'other.db',
    copies.map((path) => ['read_file', { path }]),
  );
  expect(codes).toEqual(['capability_denied', 'capability_denied']);

  const restored = createRuntime({ journal: sqlite.sqliteJournal(at('monday')) });
  onTestFinished(() => restored.close());
  expect(await restored.verify('test')).toMatchObject({ ok: true });
});
