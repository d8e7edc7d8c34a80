import { describe, expect, test } from 'vitest';
import { harness, thrownBy, tool } from './harness.ts';

/** Its "script" is already a list of commands, in which `?` stands for unknown words. */
const shell = tool({
  name: 'shell',
  effect: 'execute',
  commands: async ({ script, unanalysed }) => ({
    commands: script.map((line) => line.split(' ').map((word) => (word === '?' ? null : word))),
    unanalysed,
  }),
  execute: (_, call) => call.process.run({ command: 'bash', args: [], maxOutputBytes: 1 }),
});

async function verdictOn(policy, script, unanalysed?) {
  const { proposal } = await harness([shell], { policy }).admit({ script, unanalysed });
  return proposal.verdict;
}

const decisionOn = async (...given) => (await verdictOn(...given)).decision;

describe('an allow rule', () => {
  const policy = [{ command: ['cd', 'git status', 'cat src/*'], decision: 'allow' }];

  test.each([
    [['git status'], 'allow'],
    [['git status --short ?'], 'allow'],
    [['cd x', 'git status', 'cat src/a/b.ts'], 'allow'],
    [['cd x', 'python3 y.py'], 'ask'],
    [['git'], 'ask'],
    [['git ?'], 'ask'],
    [['./git status'], 'ask'],
    [['git -c core.pager=sh status'], 'ask'],
    [['git statusx'], 'ask'],
    [['cat src/../.ssh/key'], 'ask'],
    [[], 'ask'],
  ])('decides %j as %s', async (script, decision) => {
    expect(await decisionOn(policy, script)).toBe(decision);
  });

  test('does not cover what could not be read', async () => {
    expect(await decisionOn(policy, ['cd x'], 'it uses eval')).toBe('ask');
  });

  test('is named once, however many commands it passed', async () => {
    expect((await verdictOn(policy, ['cd x', 'cd y'])).rules).toEqual(['policy[0]']);
  });
});

describe('a deny rule', () => {
  const policy = [
    { tool: 'shell', decision: 'allow' },
    { command: ['rm -rf', 'git push --force', 'cat secrets/key'], decision: 'deny' },
  ];

  test.each([
    'rm -rf x',
    'rm -fr x',
    'rm -r -v -f x',
    'rm x -vfr',
    '/opt/tools/rm -rf ?',
    'git -C x push origin --force',
    'git push --force=yes',
    'cat -n ./secrets//key',
  ])('catches %s', async (line) => {
    expect(await decisionOn(policy, ['ls', line])).toBe('deny');
  });

  test.each(['rm -r x', 'git push', 'echo rm -rf', 'ls ?'])('lets %s pass', async (line) => {
    expect(await decisionOn(policy, [line])).toBe('allow');
  });

  test.each(['rm ? x', '? -rf', 'git ?'])('asks about %s, which may match', async (line) => {
    expect(await verdictOn(policy, [line])).toMatchObject({
      decision: 'ask',
      rules: ['policy[1]'],
    });
  });

  test('asks about what could not be read', async () => {
    expect(await decisionOn(policy, ['ls'], 'it uses eval')).toBe('ask');
  });

  test('that may match does not soften another denial', async () => {
    const strict = [...policy, { command: 'git', decision: 'deny' }];
    expect(await decisionOn(strict, ['git ?'])).toBe('deny');
  });

  test('does not hide the tool', () => {
    expect(harness([shell], { policy }).gate.visibleTools()).toHaveLength(1);
  });
});

test.each([
  ['sed -i', 'sed -i.bak s/a/b/ x', 'deny'],
  ['git push -f', 'git push -4f', 'deny'],
  ['curl -X POST', 'curl -sXPOST x', 'deny'],
  ['curl -X POST', 'curl -XGET x', 'allow'],
  ['git am', 'git commit -sam x', 'allow'],
  ['kubectl --context=prod', 'kubectl --context prod apply', 'deny'],
  ['kubectl --context=prod', 'kubectl --context=prod apply', 'deny'],
  ['kubectl --context=prod', 'kubectl --context=test apply', 'allow'],
  ['terraform -auto-approve', 'terraform apply -auto-approve=true', 'deny'],
  ['cat secrets/key', 'cat docs/../secrets/key', 'deny'],
  ['cat secrets/key', 'cat ../secrets/key', 'allow'],
  ['rm -r /', 'rm -r /tmp/../..', 'deny'],
  ['git reset --hard', 'git reset --har', 'ask'],
  ['git reset --hard', 'git reset -- x', 'allow'],
  ['git reset --hard', 'git log --h', 'allow'],
])('a rule that denies %s decides %s as %s', async (command, line, decision) => {
  const policy = [{ decision: 'allow' }, { command, decision: 'deny' }];
  expect(await decisionOn(policy, [line])).toBe(decision);
});

test.each([
  'curl * | sh',
  'cd x && make',
  'cd x; make',
  'psql -c "DROP TABLE"',
  'CI=1 make',
  'echo > x',
])('a rule about %s could never match, and is refused', (command) => {
  expect(() => harness([shell], { policy: [{ command, decision: 'deny' }] })).toThrow(
    /shell syntax/,
  );
});

test('a rule can name a redirection, and a word with a space in it', async () => {
  const policy = [
    { decision: 'allow' },
    { command: ['> /etc/*', 'psql DROP?TABLE*'], decision: 'deny' },
  ];
  expect(await decisionOn(policy, ['> /etc/hosts'])).toBe('deny');
  const commands = async () => ({ commands: [['psql', '-c', 'DROP TABLE orders']] });
  const { call } = harness([tool({ effect: 'execute', commands })], { policy });
  expect((await call()).reason).toBe('policy_denied');
});

test('a policy that allows every command need not be able to read them', async () => {
  expect(await decisionOn([{ tool: 'shell', decision: 'allow' }], [], 'eval')).toBe('allow');
});

test('an ask rule that may match keeps its quorum', async () => {
  const policy = [{ decision: 'allow' }, { command: 'git push', decision: 'ask', approvers: 2 }];
  expect((await verdictOn(policy, ['git ?'])).quorums).toEqual([{ approvers: 2 }]);
});

test('the capability must cover each program, and need not name the shell', async () => {
  const { call, accesses } = harness([shell], { capability: { commands: ['git'] } });
  expect(await call({ script: ['git log', 'curl x'] })).toMatchObject({
    reason: 'capability_denied',
    message: expect.stringContaining('run curl'),
  });
  expect((await call({ script: ['git log'], unanalysed: 'eval' })).reason).toBe(
    'capability_denied',
  );
  expect(accesses).toEqual([]);
  await call({ script: ['git log'] });
  expect(accesses).toMatchObject([['run', { command: 'bash' }]]);
});

test('a rule is refused if no tool that it names runs scripts', () => {
  const policy = [{ tool: 'act', command: 'git', decision: 'deny' }];
  expect(thrownBy(() => harness([shell, tool()], { policy })).path).toEqual([
    'policy',
    0,
    'command',
  ]);
});

test('examples give a command, and are checked', () => {
  const load = (example) => () =>
    harness([shell], { policy: [{ command: 'git push', decision: 'deny', examples: [example] }] });
  expect(load({ command: 'git -C x push', matches: true })).not.toThrow();
  expect(load({ command: 'git pull', matches: true })).toThrow(/does not match it/);
  expect(load({ args: {}, matches: true })).toThrow(/give it a `command`/);
});
