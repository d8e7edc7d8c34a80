import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { scratch } from '../scratch.ts';
import { ORDINARY, PRIVATE_KEY, SECRETS } from '../secrets.ts';

test('a command reads no secret, by any name, and all the rest', async () => {
  const { run, at } = scratch({ ...SECRETS, ...ORDINARY });
  fs.linkSync(at('.envrc'), at('src/twin.ts'));
  fs.linkSync(at('.aws/credentials'), at('src/other.ts'));
  const { output } = await run(`grep -r hunter2 .; cat ${Object.keys(SECRETS).join(' ')}`);
  expect(output).not.toContain('hunter2');
  expect((await run('cat .aws/credentials')).output).toMatch(/\.aws is protected.*ask the user/);
  const ordinary = await run(`cat ${Object.keys(ORDINARY).join(' ')}`);
  expect(ordinary.output).toBe(Object.values(ORDINARY).join(''));
});

test('a command that finds nothing where something is withheld is told why', async () => {
  const { run } = scratch({ '.aws/credentials': 'hunter2', '.envrc': 'hunter2', code: '' });
  expect((await run('ls .aws/')).output).toContain('.aws is protected');
  expect((await run('test -f .envrc || echo none')).output).toContain('.envrc is protected');
  expect((await run('ls -A')).output).toBe('.aws\n.envrc\ncode\n');
});

test('a command reads the one file that is let through', async () => {
  const files = { '.aws/config': 'open', '.aws/credentials': 'hunter2' };
  const { run } = scratch(files, () => ({ denied: ['!.aws/config'] }));
  expect((await run('cat .aws/* 2> /dev/null; true')).output).toBe('open');
});

describe('git', () => {
  const TRACKED = {
    'secrets/a': 'hunter2',
    'secrets/deep/b': 'hunter2',
    '.env': 'hunter2',
    'web/my [dev] key': `${PRIVATE_KEY}hunter2`,
  };

  function repository(files = TRACKED) {
    const made = scratch({ ...files, code: 'one\n' }, () => ({ denied: ['secrets/'] }));
    const git = (...args) => execFileSync('git', args, { cwd: made.root, encoding: 'utf8' });
    git('init', '-q', '-b', 'main');
    git('config', 'user.name', 'Test');
    git('config', 'user.email', 'test@example.com');
    git('add', '-A');
    git('commit', '-q', '-m', 'First');
    return { ...made, git };
  }

  test.each([
    ['git add -A && git commit -q -m Next', 'two\n'],
    ['git commit -q -a -m Next', 'two\n'],
    ['git stash -q -u && git stash pop -q && git commit -q -a -m Next', 'two\n'],
    ['git checkout -q -b other && git add . && git commit -q -m Next', 'two\n'],
    ['git reset -q && git add -A && git commit -q -m Next', 'two\n'],
    ['git checkout -q -- . && git clean -q -f -d', 'one\n'],
    ['git reset -q --hard', 'one\n'],
  ])('%s leaves what is withheld as it was', async (script, code) => {
    const { run, git, at, textAt } = repository();
    const untracked = { '.aws/credentials': 'new', '.envrc': 'new', 'secrets/c': 'new' };
    const untouched = { ...TRACKED, ...untracked, '.env': 'edited' };
    fs.mkdirSync(at('.aws'));
    for (const [path, text] of Object.entries(untouched)) fs.writeFileSync(at(path), text);
    const result = await run(
      `echo two > code && git status --short && git diff HEAD --name-only && ${script}`,
    );
    expect(result).toMatchObject({ exitCode: 0, output: ' M code\ncode\n' });
    for (const [path, text] of Object.entries(TRACKED))
      expect(git('show', `HEAD:${path}`)).toBe(text);
    for (const [path, text] of Object.entries(untouched)) expect(textAt(path)).toBe(text);
    expect(git('show', 'HEAD:code')).toBe(code);
    expect(git('status', '--short')).toBe(' M .env\n?? .aws/\n?? .envrc\n?? secrets/c\n');
  });

  test.each(['.env', 'secrets/a'])('a checkout that would change %s is refused', async (path) => {
    const { run, git, at, textAt } = repository();
    git('checkout', '-q', '-b', 'other');
    fs.writeFileSync(at(path), 'other');
    git('commit', '-q', '-a', '-m', 'Other');
    expect((await run('git checkout main')).output).toContain('is protected');
    expect([git('status', '--short', '--branch'), textAt(path)]).toEqual(['## other\n', 'other']);
  });

  test('a move of the folder above a withheld file is refused, and explained', async () => {
    const { run } = repository({ 'web/.env': 'hunter2', 'web/page': '' });
    expect((await run('git mv web site')).output).toContain('web/.env is protected');
  });

  test('what is out of scope is not committed as deleted', async () => {
    const { run, git } = repository();
    const capability = { readPaths: [], writePaths: ['.git', 'code'] };
    await run('echo two > code && git add -A && git commit -m Next', { capability });
    expect(git('show', '--format=%s', '--name-status')).toBe('Next\n\nM\tcode\n');
  });

  // Git stops at a covered file, which would mask what it does to a covered folder.
  test.each([
    'git add -A && git commit -m Next',
    'git read-tree HEAD; git add -A; git add -A secrets; git commit -a -m Next',
    'git rm -r --cached .; git add -A; git commit -m Next',
  ])('%s records no deletion of a denied folder', async (script) => {
    const { run, git } = repository({ 'secrets/a': 'hunter2' });
    await run(`echo two > code; ${script}`);
    expect(git('show', '--format=%s', '--name-status')).toBe('Next\n\nM\tcode\n');
  });

  test('a checkout that would add to a folder that is withheld is refused', async () => {
    const { run, git, at } = repository({ 'secrets/a': 'hunter2' });
    git('checkout', '-q', '-b', 'bare');
    git('rm', '-q', 'secrets/a');
    git('commit', '-q', '-m', 'Remove');
    fs.mkdirSync(at('secrets'));
    const { output } = await run('git checkout main && git add -A && git commit -m Next');
    expect(git('show', 'main:secrets/a')).toBe('hunter2');
    expect(output).toContain('secrets is protected');
  });

  test('the history of a withheld file stays out of diffs and searches', async () => {
    const { run, git } = repository();
    git('rm', '-q', '.env');
    git('commit', '-q', '-m', 'Remove');
    const { output } = await run('git log -p; git show; git grep hunter HEAD~');
    expect(output).toContain('+one');
    expect(output).not.toContain('hunter2');
  });

  test('a committed version of a withheld file is not given by its name', async () => {
    const { run, git } = repository({
      ...TRACKED,
      'deploy/account': PRIVATE_KEY,
      '.env.example': 'a',
    });
    git('rm', '-q', '.env');
    git('commit', '-q', '-m', 'Remove');
    for (const script of [
      'git show HEAD~:.env',
      'git --no-pager show "main:secrets/deep/b" | head',
      'echo $(git cat-file -p :0:./deploy/account)',
    ]) {
      await expect(run(script)).rejects.toMatchObject({ code: 'path_protected' });
    }
    const ordinary = 'git show HEAD:code HEAD:.env.example; git show -s --format=%s:.env';
    expect((await run(ordinary)).output).toBe('one\naRemove:.env\n');
  });

  test("a cancelled command leaves no marks but the user's own", async () => {
    const { run, git, at } = repository();
    git('update-index', '--skip-worktree', '.env');
    const before = git('ls-files', '-t');
    const cancel = new AbortController();
    const running = run('touch started; sleep 50', { operation: { signal: cancel.signal } });
    await vi.waitFor(() => expect(fs.existsSync(at('started'))).toBe(true), 20_000);
    expect(git('ls-files', '-t')).not.toBe(before);
    cancel.abort();
    await running;
    expect(git('ls-files', '-t')).toBe(before);
  });

  test('the marks that a crash left are removed by the next command', async () => {
    const { run, git, at } = repository();
    const before = git('ls-files', '-t');
    await run('cp .git/index .git/tollgate-withheld web');
    for (const name of ['index', 'tollgate-withheld']) {
      fs.renameSync(at(`web/${name}`), at(`.git/${name}`));
    }
    await run('true');
    expect(git('ls-files', '-t')).toBe(before);
  });

  test('it works without the token in its settings, which stays there', async () => {
    const { run, git, textAt } = repository();
    git('remote', 'add', 'origin', 'https://me:hunter2@git.example/a.git');
    git('config', 'http.extraHeader', 'Authorization: Bearer hunter2');
    const { output, exitCode } = await run(
      'cat .git/config && git remote -v && git commit --allow-empty -m Next',
    );
    expect(exitCode).toBe(0);
    expect(output).toContain('https://git.example/a.git');
    expect(output).not.toContain('hunter2');
    expect((await run('git config a.b c')).output).toMatch(/hold a credential.*ask the user/);
    expect(textAt('.git/config')).toContain('me:hunter2@');
  });
});
