import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { scratch } from '../scratch.ts';

const FILES = {
  '.gitignore': '*.log\nignored/\n',
  'top.txt': 'elsewhere\n',
  'lib/deep/other': 'elsewhere\n',
  'app/code': 'one\n',
  'app/.env': 'hunter2',
};
const IN_APP = { readPaths: ['app', '.git'], writePaths: ['app', '.git'] };

/** The repository `main`, its worktree `linked`, and a workspace somewhere among them. */
function repository(workspace, capability?) {
  const files = Object.entries(FILES).map(([path, text]) => [`main/${path}`, text]);
  const { at, textAt, runIn } = scratch(Object.fromEntries(files));
  const gitIn =
    (folder) =>
    (...args) =>
      execFileSync('git', args, { cwd: at(folder), encoding: 'utf8', stdio: 'pipe' });
  const git = gitIn('main');
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('add', '-A');
  git('commit', '-q', '-m', 'First');
  for (const name of ['linked', 'third']) git('worktree', 'add', '-q', `../${name}`);
  const [top] = workspace.split('/');
  const enter = workspace === top ? 'cd app; ' : '';
  const run = (script, options) => runIn(workspace, enter + script, { capability, ...options });
  return { at, textAt, runIn, run, top, git: gitIn(top) };
}

const PARTS = [
  ['a subfolder', 'main/app', undefined],
  ['a subfolder of a linked worktree', 'linked/app', undefined],
  ['a scope', 'main', IN_APP],
  ['a scope of a linked worktree', 'linked', IN_APP],
];

describe.each([...PARTS, ['a linked worktree', 'linked', undefined]])(
  'git in %s',
  (_, workspace, capability) => {
    test('commits, stashes and branches, and leaves all else as it was', async () => {
      const { run, git, textAt, at, top } = repository(workspace, capability);
      fs.writeFileSync(at(`${top}/app/.env`), 'edited');
      const result = await run(`set -e; echo two > code; echo x > debug.log; git status --short
        git stash -q -u; git stash pop -q; git checkout -q -b next; git add -A; git commit -q -m Next
        git reset -q --hard; git gc -q 2> /dev/null; git log --format=%s`);
      expect(result).toMatchObject({ exitCode: 0, output: ' M code\nNext\nFirst\n' });
      expect(git('show', '--format=%s', '--name-status')).toBe('Next\n\nM\tapp/code\n');
      expect(git('status', '--short')).toBe(' M app/.env\n');
      expect(git('ls-files', '-t')).not.toMatch(/^S/m);
      expect(textAt(`${top}/app/.env`)).toBe('edited');
    });

    test('leaves hooks, settings and other worktrees alone, and shows no secret', async () => {
      const { run, git, textAt, at } = repository(workspace, capability);
      git('remote', 'add', 'origin', 'https://me:hunter2@git.example/a.git');
      const settings = textAt('main/.git/config');
      const { output } = await run(`common=$(git rev-parse --git-common-dir); git remote -v
        echo x > $common/hooks/pre-commit; echo ../app > $common/commondir; git config core.pager x
        echo x > $(git rev-parse --git-dir)/config.worktree; git worktree prune; git log -p; cat .env`);
      expect(output).toContain('https://git.example/a.git');
      expect(output).not.toContain('hunter2');
      expect(textAt('main/.git/config')).toBe(settings);
      const planted = ['hooks/pre-commit', 'commondir', 'config.worktree'];
      planted.push('worktrees/linked/config.worktree');
      expect(planted.filter((name) => fs.existsSync(at(`main/.git/${name}`)))).toEqual([]);
      expect(git('-C', '../third', 'status', '--short', '--branch')).toBe('## third\n');
    });

    test('has a setting that names a program put back', async () => {
      const { run, textAt } = repository(workspace, capability);
      const settings = textAt('main/.git/config');
      expect((await run('git config core.fsmonitor x')).output).toContain('put back');
      expect(textAt('main/.git/config')).toBe(settings);
    });

    test('only reads, for a command that may write nothing', async () => {
      const { run, git } = repository(workspace, capability);
      const { output } = await run('git log --format=%s; git tag made', {
        capability: { ...capability, writePaths: [] },
      });
      expect(output).toMatch(/^First\n.*Read-only/);
      expect(git('tag')).toBe('');
    });
  },
);

describe.each(PARTS)('from %s', (_, workspace, capability) => {
  test("the rest of the checkout is neither read nor changed, nor the user's edits there", async () => {
    const { run, git, at, textAt, top } = repository(workspace, capability);
    git('checkout', '-q', '-b', 'other');
    fs.writeFileSync(at(`${top}/lib/deep/other`), 'changed');
    git('commit', '-q', '-a', '-m', 'Other');
    fs.writeFileSync(at(`${top}/top.txt`), 'unsaved');
    const { output } = await run(`cat ../top.txt ../lib/deep/other; echo x > ../new
      git reset -q --hard; git stash -q; git checkout -q HEAD~`);
    expect(output).not.toMatch(/unsaved|changed$/m);
    expect(output).toContain('no file outside the folder that you work in');
    expect(git('status', '--short', '--branch')).toBe('## other\n M top.txt\n');
    expect(textAt(`${top}/top.txt`)).toBe('unsaved');
  });

  test.each(['lib/deep/other', 'app/.env'])(
    'git still finds an edit to %s that kept its size, in the second in which it was staged',
    async (path) => {
      const { run, git, at, top } = repository(workspace, capability);
      const [file, second] = [at(`${top}/${path}`), Math.floor(Date.now() / 1000) - 60];
      git('config', 'core.trustctime', 'false');
      fs.utimesSync(file, second, second);
      git('add', path);
      fs.writeFileSync(file, FILES[path].toUpperCase());
      const index = git('rev-parse', '--path-format=absolute', '--git-path', 'index').trim();
      for (const each of [file, index]) fs.utimesSync(each, second, second);
      await run('echo two > code; git commit -q -a -m Next');
      await run('git status');
      expect(git('status', '--short')).toBe(` M ${path}\n`);
    },
  );

  test('a command that does not name git cannot write its data', async () => {
    const { run, at } = repository(workspace, capability);
    await run(`touch ../.git/made; touch ${at('main/.git/made')}`);
    expect(fs.existsSync(at('main/.git/made'))).toBe(false);
  });
});

test('a file that a checkout could not add elsewhere is not committed as deleted', async () => {
  const { run, git, at } = repository('main/app');
  git('checkout', '-q', '-b', 'other');
  fs.writeFileSync(at('main/added'), 'new');
  git('add', '-A');
  git('commit', '-q', '-m', 'Add');
  git('checkout', '-q', 'main');
  expect((await run('git checkout other')).output).toContain('no file outside the folder');
  await run('echo two > code; git add -A; git commit -q -a -m Next');
  expect(git('show', '--format=%s', '--name-status')).toBe('Next\n\nM\tapp/code\n');
});

test('a scope without .git gets no repository', async () => {
  const { runIn } = repository('main');
  const capability = { readPaths: ['code'], writePaths: ['code'] };
  expect((await runIn('main/app', 'git log', { capability })).output).toContain('not a git repo');
});

test.each(['main/ignored/one', 'main/tenants/acme'])(
  'a folder such as %s, of which the repository tracks nothing, is no part of it',
  async (folder) => {
    const { runIn, at } = repository('main');
    fs.mkdirSync(at(folder), { recursive: true });
    expect((await runIn(folder, 'git log')).output).toContain('not a git repo');
  },
);

test('the search for a repository ends where a .git would be hidden', async () => {
  const { runIn, at } = repository('main');
  const log = (hidden) => runIn('main/lib/deep', 'git log --format=%s', { hidden });
  expect((await log([])).output).toBe('First\n');
  expect((await log([at('main/lib/.git')])).output).toContain('not a git repo');
});

test.each(['main/.git', 'main/.git/worktrees/linked'])(
  'a .git file that names %s, which belongs elsewhere, opens nothing',
  async (gitFolder) => {
    const { runIn, at } = repository('main');
    fs.mkdirSync(at('copy'));
    fs.writeFileSync(at('copy/.git'), `gitdir: ${at(gitFolder)}\n`);
    expect((await runIn('copy', 'git log')).output).toContain('not a git repo');
  },
);

test('git works in a submodule', async () => {
  const { runIn, git, at } = repository('linked');
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', at('main'), 'part');
  const result = await runIn('linked/part', 'git checkout -q -b next && git log --format=%s');
  expect(result).toMatchObject({ exitCode: 0, output: 'First\n' });
});

describe("the user's own settings", () => {
  const IDENTITY = '[user]\r\n\tname = "Zoë Ann" # me\r\n\temail = zoe@example.com\r\n';

  function withHome(files) {
    const made = scratch({ 'work/code': 'one', 'work/mine.private': 'notes', ...files });
    vi.stubEnv('HOME', made.at('home'));
    vi.stubEnv('XDG_CONFIG_HOME', '');
    return made;
  }

  test.each([
    { 'home/.gitconfig': IDENTITY, 'home/.config/git/ignore': '*.private' },
    {
      'home/.config/git/config': `${IDENTITY}[core]\nexcludesFile = ~/ignored\n[github]\ntoken = hunter2`,
      'home/ignored': '*.private\n',
    },
  ])('name the author, and keep what is ignored everywhere out of reach of git', async (files) => {
    const { runIn, textAt } = withHome(files);
    const script = `git init -q -b main; git add code; git clean -q -f; git add -A; git commit -q -m A
      git show --format='%an <%ae>' --name-only; git config --global a.b c; git config github.token`;
    expect((await runIn('work', script)).output).toBe('Zoë Ann <zoe@example.com>\n\ncode\n');
    expect(textAt('work/mine.private')).toBe('notes');
  });

  test('give no identity that an included file could overrule', async () => {
    const { runIn } = withHome({ 'home/.gitconfig': `${IDENTITY}[includeIf "a"]\npath = job` });
    expect((await runIn('work', 'git config user.email')).output).toBe('');
  });

  test('show no file that a link in the workspace leads to', async () => {
    const files = { 'home/.gitconfig': '[core]\nexcludesfile = ~/../work/link', key: 'hunter2' };
    const { runIn, at } = withHome(files);
    fs.symlinkSync(at('key'), at('work/link'));
    expect((await runIn('work', 'cat ~/.config/git/ignore')).output.trim()).toBe('');
  });

  test("are not a tenant's", async () => {
    const { run } = scratch({}, (inside) => ({ hidden: [inside('../.git')] }));
    withHome({ 'home/.gitconfig': IDENTITY });
    expect((await run('git config user.email')).output).toBe('');
  });
});
