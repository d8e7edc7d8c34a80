import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { createRuntime } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { expect, onTestFinished, test } from 'vitest';
import { authority, scratch, testGateway } from '../harness.ts';

const FILES = {
  '.envrc': 'hunter2',
  '.aws/credentials': 'hunter2',
  deploy: `-----BEGIN OPENSSH PRIVATE KEY-----\n${'hunter2'.repeat(10)}\n`,
  'secrets/a': 'hunter2',
  '.env.example': 'open',
  'test/fixtures/id_rsa': 'open',
};

/** A scripted model makes these calls in a repository that also holds the gateway's data folder. */
async function play(calls) {
  const gateway = await testGateway({
    script: [...calls.map(([name, args]) => ({ calls: [{ name, args }] })), 'Done.'],
    change(settings) {
      settings.dataDir = 'shop/data';
      settings.workspaces.shop = { path: 'shop', denied: ['secrets/'] };
    },
  });
  const { file, model } = gateway;
  for (const [path, text] of Object.entries(FILES)) {
    fs.mkdirSync(dirname(file(path)), { recursive: true });
    fs.writeFileSync(file(path), text);
  }
  const git = (...args) => execFileSync('git', args, { cwd: file('.'), encoding: 'utf8' });
  git('init', '-q');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('remote', 'add', 'origin', 'https://me:hunter2@git.example/a.git');
  git('add', '-A');
  git('commit', '-q', '-m', 'First');

  const runtime = createRuntime({
    sessionFactory: gateway.factory(),
    tools: Object.values(builtinTools),
    policy: [{ decision: 'allow' }],
  });
  onTestFinished(() => runtime.close());
  await runtime.run({ sessionId: 's', text: 'Go', authority });
  const replies = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  return { git, model, texts: replies.map(({ text }) => text) };
}

test('no tool brings a secret through the gateway, and the model is told what to do', async () => {
  const { model, texts } = await play([
    ['read_file', { path: '.envrc' }],
    ['read_file', { path: 'deploy' }],
    ['list_files', {}],
    ['search_files', { pattern: '.' }],
    ['run_command', { command: 'cat .git/config .env.example .envrc deploy .aws/* secrets/*' }],
  ]);
  expect(JSON.stringify(model.requests)).not.toContain('hunter2');
  expect(texts).toEqual(
    [
      /is withheld.*ask the user.*`denied`/,
      /is withheld.*ask the user.*`denied`/,
      /\.env\.example.*fixtures\/id_rsa.*leaves out 5 protected paths/s,
      /\.env\.example:1:open.*id_rsa:1:open.*leaves out 5 protected paths/s,
      /git\.example.*open.*is protected.*ask the user/s,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a commit takes neither the gateway's database, nor what is withheld for deleted", async () => {
  const command = 'echo new > code && git add -A && git commit -m Next';
  const { git } = await play([['run_command', { command }]]);
  expect(git('show', '--format=%s', '--name-status')).toBe('Next\n\nA\tcode\n');
  expect(git('ls-files').trim().split('\n')).toEqual([...Object.keys(FILES), 'code'].sort());
});

test('a workspace gets no repository that also holds another', async () => {
  const { cwd, file, factory, restart } = await testGateway();
  fs.writeFileSync(file('code'), '');
  const script =
    'git init -q && git add shop && git -c user.name=A -c user.email=a@b commit -qm First';
  execFileSync('sh', ['-c', script], { cwd });
  async function log(change) {
    await restart(change);
    const runtime = createRuntime({
      sessionFactory: factory(),
      tools: [builtinTools.run_command],
      policy: [{ decision: 'allow' }],
    });
    onTestFinished(() => runtime.close());
    const args = { command: 'git log --format=%s' };
    return JSON.stringify(await runtime.call({ tool: 'run_command', args, authority }));
  }
  expect(await log(({ workspaces }) => delete workspaces.shop.sandbox)).toContain('not a git repo');
  expect(await log(({ workspaces }) => (workspaces.vault.path = scratch()))).toContain('First');
});
