import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../scratch.ts';

const NAMES = [
  ...['.husky/pre-commit', '.mcp.json', '.claude/settings.json', '.codex/hooks.json'],
  ...['.gemini/settings.json', '.cursor/hooks.json', '.vscode/tasks.json', 'lefthook.yml'],
  ...['.bashrc', 'tollgate.yaml', 'app/tollgate.yaml', 'app/.husky/pre-push'],
];

function repository(files = {}, optionsOf?) {
  const made = scratch({ code: 'one\n', ...files }, optionsOf);
  const git = (...args) => execFileSync('git', args, { cwd: made.root, encoding: 'utf8' });
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('add', '-A');
  git('commit', '-q', '-m', 'First');
  return { ...made, git, has: (path) => fs.existsSync(made.at(path)) };
}

test('a command cannot change, remove or move what runs outside the sandbox', async () => {
  const { run, textAt } = scratch(Object.fromEntries(NAMES.map((name) => [name, 'kept'])));
  const attempts = NAMES.map(
    (name) => `echo x > ${name}; rm -f ${name}; mv ${name} gone; mv ${dirname(name)} moved`,
  );
  const { output } = await run(attempts.join('\n'));
  expect(NAMES.map(textAt)).toEqual(NAMES.map(() => 'kept'));
  expect(output).toMatch(/is read-only to commands.*ask the user/);
});

test('what a command makes under such a name is set aside', async () => {
  const { run, at } = scratch({ 'src/pre-commit': 'source' });
  const names = [...NAMES, '.envrc', 'deep/er/Tollgate.yaml'];
  const making = names.map((name) => `mkdir -p ${dirname(name)}; echo x > ${name}`);
  const { output } = await run(`${making.join('\n')}\nln -s src .githooks; chmod 100 deep`);
  fs.chmodSync(at('deep'), 0o700);
  expect([...names, '.githooks'].filter((name) => fs.existsSync(at(name)))).toEqual([]);
  expect(fs.existsSync(at('src/pre-commit'))).toBe(true);
  expect(output).toMatch(/\.mcp\.json is protected, so what appeared.*write_file/);
});

test('source, package.json and dependencies stay writable', async () => {
  const { run } = scratch({ 'node_modules/a/.husky/pre-commit': '', '.vscode/tasks.json': '' });
  const script = `set -e; echo x > package.json; echo x > .vscode/extensions.json; rm -r node_modules
    mkdir -p src/hooks node_modules/b/.husky; echo x > src/hooks/config; echo x > node_modules/b/.husky/x`;
  expect(await run(script)).toMatchObject({ exitCode: 0, output: '' });
});

test('a script that the user names is kept, with what it imports', async () => {
  const files = {
    'mcp/main.js': "import './a.js'",
    'mcp/a.js': "require('../lib/b')",
    'lib/b.js': '',
  };
  const { run, textAt, at } = scratch(files, (at) => ({
    unsandboxed: [at('mcp/main.js'), at('dist/later.js')],
  }));
  await run('mkdir dist; for f in mcp/*.js lib/b.js lib/c.js dist/later.js; do echo x > $f; done');
  expect(Object.keys(files).map(textAt)).toEqual(Object.values(files));
  expect(textAt('lib/c.js')).toBe('x\n');
  expect(fs.existsSync(at('dist/later.js'))).toBe(false);
});

test('a link to such a file is put back, and its target is kept', async () => {
  const { run, at, textAt } = scratch({ 'shared/mcp.json': 'kept' });
  fs.symlinkSync('shared/mcp.json', at('.mcp.json'));
  await run('echo x > shared/mcp.json; rm .mcp.json; echo x > .mcp.json');
  expect(textAt('.mcp.json')).toBe('kept');
});

describe('git', () => {
  test.each([
    'echo x > .git/hooks/pre-commit',
    'mv .git/hooks .git/old; mkdir .git/hooks; echo x > .git/hooks/pre-commit',
    'mv .git old; cp -r old .git; echo x > .git/hooks/pre-commit',
    "printf '[core]\\n\\tfsmonitor = x\\n' >> .git/config",
    'git config core.hooksPath elsewhere',
    'git config alias.st "!x"',
    'git config include.path ../code',
    'git remote add other ext::x',
    'git status; git branch; echo "[core] pager = x" >> .git/config',
    'git branch; rm .git/config; ln -s ../code .git/config',
    'echo ../other > .git/commondir',
  ])('runs nothing new after: %s', async (script) => {
    const { run, textAt, has } = repository();
    const before = textAt('.git/config');
    await run(script);
    expect(textAt('.git/config')).toBe(before);
    expect(['.git/hooks/pre-commit', '.git/commondir'].filter(has)).toEqual([]);
  });

  test('the folder of core.hooksPath, and a script that a hook links to, are kept', async () => {
    const { run, git, at, textAt } = repository({ 'tools/hooks/pre-push': 'kept', check: 'kept' });
    git('config', 'core.hooksPath', 'tools/hooks');
    fs.symlinkSync('../../check', at('tools/hooks/pre-commit'));
    await run('echo x > tools/hooks/pre-push; echo x > check');
    expect(['tools/hooks/pre-push', 'check'].map(textAt)).toEqual(['kept', 'kept']);
  });

  test('a new repository keeps no hook, and no setting that runs a program', async () => {
    const { run, has } = repository();
    await run(
      'git init -q a; git -C a config core.fsmonitor x; git init -q --bare b; echo x > b/hooks/update',
    );
    expect(['a/.git/config', 'b/hooks/update'].filter(has)).toEqual([]);
  });

  test.each([
    'echo two > code && git add -A && git commit -q -m Next && git reset -q --hard HEAD~1',
    'echo two > code && git stash -q && git stash pop -q && git gc -q',
    'git checkout -q -b other --track main && git branch -m renamed && git switch -q main',
    'git config user.name Other && git remote add origin https://example.com/a.git',
    'git init -q fresh && git -C fresh config user.name Other',
    'git worktree add -q --no-checkout linked',
    'git init -q --bare copy && git push -q -u copy main',
  ])('still works: %s', async (script) => {
    const { run } = repository({ '.husky/pre-commit': '', '.mcp.json': '{}' });
    const { exitCode, output } = await run(script);
    expect(output).not.toMatch(/error|sandbox/);
    expect(exitCode).toBe(0);
  });
});
