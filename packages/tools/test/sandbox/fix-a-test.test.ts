import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { play, project, step, WITH_NODE } from '../agent.ts';

const FILES = {
  '.gitignore': 'dist/\n',
  'dist/total.mjs': 'export function total() {}\n',
  'src/total.mjs':
    'export function total(prices) {\r\n  return prices.reduce((sum, price) => sum - price, 0);\r\n}\r\n',
  'total.test.mjs': `import assert from 'node:assert';
import { test } from 'node:test';
import { total } from './src/total.mjs';
test('total adds prices', () => assert.equal(total([2, 3]), 5));
`,
};

test('a scripted model finds why a test fails, mends it and sees it pass', async () => {
  const { workspace, root, textAt } = project(FILES, WITH_NODE);
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start');

  // Each step takes its arguments from the result before it.
  const last = ({ messages }) => messages.at(-1).text;
  const runTests = step('run_command', { command: 'node --test --test-reporter=tap' });
  let path;
  const script = [
    runTests,
    (request) => {
      const [, name] = /not ok 1 - (\w+)/.exec(last(request));
      return step('search_files', { pattern: `function ${name}` });
    },
    (request) => {
      [path] = last(request).split(':');
      return step('read_file', { path });
    },
    (request) => {
      const [lines] = /return .*\n}/.exec(last(request));
      return step('edit_file', { path, old_text: lines, new_text: lines.replace('-', '+') });
    },
    runTests,
    step('run_command', { command: 'git status --short' }),
    'The test passes.',
  ];
  const policy = [
    { command: ['node --test', 'git status'], decision: 'allow' },
    { tool: 'edit_file', decision: 'allow' },
  ];
  const { model, runtime, result, replies, receipts } = await play(script, {
    workspace,
    policy,
    defaultDecision: 'ask',
  });

  model.assertDone();
  expect(result.status).toBe('completed');
  expect(replies[4].text).toMatch(/# pass 1\n# fail 0/);
  expect(replies[5].text).toBe(' M src/total.mjs\n');
  expect(textAt('src/total.mjs')).toBe(FILES['src/total.mjs'].replace('-', '+'));
  expect(receipts.flatMap(({ artifacts = [] }) => artifacts)).toEqual(
    [1, 0, 0].map((exitCode) => ({ sandbox: 'bubblewrap', network: false, exitCode })),
  );
  expect(await runtime.verify('test')).toMatchObject({ ok: true });
});
