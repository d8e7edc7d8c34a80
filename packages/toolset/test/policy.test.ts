import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { compilePolicy } from '../src/index.ts';
import { harness, thrownBy, tool } from './harness.ts';

const NAMES = ['refund', 'crm.get', 'crm/orders/get', './odd', 'get[0]'];
const known = {
  tools: NAMES.map(
    (name) => tool({ name, footprint: ({ id }) => ({ writes: [`order:${id}`] }) }).entry,
  ),
  agents: ['main', 'helper'],
};
const FACTS = {
  tool: 'refund',
  effect: 'external',
  risk: 'medium',
  agent: 'main',
  args: { amount: 100, rate: 0.5, id: 'A-7', tags: ['a'], lines: [{ count: 2 }], note: null },
  footprint: { reads: [], writes: ['order:7'] },
  caller: 'manager',
  tainted: false,
};

const compile = (policy, defaultDecision?) => compilePolicy({ policy, defaultDecision }, known);
const decide = (policy, facts = {}, fallback?) =>
  compile(policy, fallback).decide({ ...FACTS, ...facts });
/** `ask` is the default here, and a failing condition denies, so each gives its own answer. */
const matches = async (rule, facts?) =>
  ({ allow: true, ask: false, deny: 'failed' })[
    (await decide([{ ...rule, decision: 'allow' }], facts)).decision
  ];

test.each([
  [{}, {}, true],
  [{ tool: 'refund' }, { tool: 'refund2' }, false],
  [{ tool: 'crm.*' }, { tool: 'crm.get' }, true],
  [{ tool: 'crm.*' }, { tool: 'crmXget' }, false],
  [{ tool: '*get' }, { tool: 'crm/orders/get' }, true],
  [{ tool: '*' }, { tool: './odd' }, true],
  [{ tool: 'get[0]' }, { tool: 'get[0]' }, true],
  [{ tool: '{refund,crm.get}' }, {}, true],
  [{ tool: ['crm.get', 'refund'] }, {}, true],
  [{ effect: 'external' }, {}, true],
  [{ effect: ['write', 'execute'] }, {}, false],
  [{ agent: 'helper' }, {}, false],
  [{ agent: 'helper' }, { agent: 'helper' }, true],
  [{ risk: 'high' }, {}, false],
  [{ risk: 'medium', tool: 'refund' }, {}, true],
  [{ risk: 'medium', tool: 'crm.get' }, {}, false],
  [{ when: 'caller == ""' }, { caller: undefined }, true],
  [{ when: 'tainted' }, { tainted: true }, true],
])('the rule %j on %j matches: %s', async (rule, facts, expected) => {
  expect(await matches(rule, facts)).toBe(expected);
});

test.each([
  ['args.amount > 100', false],
  ['args.amount > 99.99', true],
  ['args.amount >= 100', true],
  ['args.amount == 100', true],
  ['args.amount != 100', false],
  ['args.amount in [50, 100]', true],
  ['args.amount in [0.5, 101]', false],
  ['args.amount * 2 == 200', true],
  ['1 - args.rate == 0.5', true],
  ['args.amount / 8 == 12.5', true],
  ['args.amount % 30 + 1 == 11', true],
  ['args.lines.exists(line, line.count == 2)', true],
  ['"a" in args.tags && size(args.tags) == 1', true],
  ['args.note == null', true],
  ['args.id.matches("^A-[0-9]+$")', true],
  ['has(args.coupon) && args.coupon == "x"', false],
  ['has(args.constructor) || "toString" in args', false],
  ['"order:7" in footprint.writes && size(footprint.reads) == 0', true],
  ['footprint.writes.all(name, name.startsWith("file:"))', false],
  ['caller == "manager" && tool == "refund" && !tainted', true],
  ['args.coupon == "x"', 'failed'],
  ['args.id > 100', 'failed'],
  ['args.amount', 'failed'],
])('the condition %s gives %s', async (when, expected) => {
  expect(await matches({ when })).toBe(expected);
});

test('a condition that throws denies, whatever else allows, and says which rule failed', async () => {
  const policy = [{ decision: 'allow' }, { when: 'args[args.id] > 1', decision: 'ask' }];
  const verdict = await decide(policy, { args: { id: 'x'.repeat(10_000) } });
  expect(verdict).toMatchObject({ decision: 'deny', rules: ['policy[1]'] });
  expect(verdict.reason).toMatch(/^the condition of policy\[1\] failed \(.{1,200}\)\.$/);
});

test('a condition that an argument makes run for ever is stopped, and denies', async () => {
  const when = 'args.tags.all(a, args.tags.all(b, args.tags.all(c, a == c)))';
  const policy = compile([{ when, decision: 'allow' }]);
  expect(await policy.decide({ ...FACTS, args: { tags: Array(10_000).fill(1) } })).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('took over 1000 ms'),
  });
  expect((await policy.decide({ ...FACTS, args: { tags: [1] } })).decision).toBe('allow');
});

test.each([
  [['allow', 'ask'], 'ask'],
  [['ask', 'allow'], 'ask'],
  [['deny', 'ask', 'allow'], 'deny'],
  [['allow', 'ask', 'deny'], 'deny'],
])('of %j, %s wins', async (decisions, decision) => {
  const rules = decisions.map((one) => ({ decision: one, name: `says ${one}` }));
  expect(await decide(rules)).toMatchObject({ decision, rules: [`says ${decision}`] });
});

test.each(['read', 'interact', 'write', 'execute', 'network', 'external', 'delegate'])(
  'with no match, %s gets its default',
  async (effect) => {
    const isFree = effect === 'read' || effect === 'interact';
    expect(await decide([], { effect })).toMatchObject({
      decision: isFree ? 'allow' : 'ask',
      rules: ['default'],
    });
    expect((await decide([], { effect }, 'deny')).decision).toBe(isFree ? 'allow' : 'deny');
  },
);

test('an allow-list hides the tools that it does not name', () => {
  const policy = compile([{ tool: 'refund', when: 'tainted', decision: 'ask' }], 'deny');
  expect(NAMES.filter((name) => policy.couldGrant({ ...FACTS, tool: name }))).toEqual(['refund']);
});

test.each([
  [[{ decision: 'allow' }], 'ask'],
  [{ version: '1', decide: () => 'allow' }, 'ask'],
  [[{ decision: 'deny' }], 'deny'],
])('a critical tool is never simply allowed (%#)', async (policy, decision) => {
  expect((await decide(policy, { risk: 'critical', effect: 'read' })).decision).toBe(decision);
});

test('the digest follows the rules, the version and the default, and not the examples', async () => {
  const digestOf = async (policy, fallback?) => (await decide(policy, {}, fallback)).policyDigest;
  const rule = { tool: 'refund', decision: 'ask' };
  const digests = await Promise.all([
    digestOf([rule]),
    digestOf([rule], 'deny'),
    digestOf([{ ...rule, approvers: 2 }]),
    digestOf([{ ...rule, when: 'tainted' }]),
    digestOf({ version: '1', decide() {} }),
    digestOf({ version: '2', decide() {} }),
  ]);
  expect(new Set(digests).size).toBe(6);
  expect(
    await digestOf([{ examples: [{ matches: true }], decision: 'ask', tool: ['refund'] }]),
  ).toBe(digests[0]);
});

describe('at start-up', () => {
  test.each([
    [{ tool: 'refnud' }, ['tool'], 'names no known tool'],
    [{ tool: ['refund', 'billing.*'] }, ['tool'], '"billing.*" names no known tool'],
    [{ tool: [] }, ['tool'], ''],
    [{ tools: 'refund' }, ['tools'], 'spelling'],
    [{ agent: 'nobody' }, ['agent'], 'names no known agent'],
    [{ decision: 'permit' }, ['decision'], ''],
    [{ decision: 'allow', role: 'lead' }, ['decision'], 'need the decision "ask"'],
    [{ approvers: 0 }, ['approvers'], ''],
    [{ when: 'args.amount >' }, ['when'], 'not a valid condition'],
    [{ when: '' }, ['when'], 'not a valid condition'],
    [{ when: 'amount > 1' }, ['when'], 'amount'],
    [{ when: '"a" in footprint.write' }, ['when'], 'write'],
    [{ when: 'caller' }, ['when'], 'not true or false'],
    [{ when: 'args.tags.exists(tag, tag.matches("(a"))' }, ['when'], 'regular expression'],
    [
      { when: 'args.a > 1', examples: [{ matches: true, args: { a: 1 } }] },
      ['examples', 0],
      'does not match',
    ],
    [
      { when: 'args.a > 1', examples: [{ matches: false, args: { a: 2 } }] },
      ['examples', 0],
      'should not',
    ],
    [{ when: 'args.a > 1', examples: [{ matches: false }] }, ['examples', 0], 'fails on it'],
    [
      { examples: [{ matches: true }, { matches: true, tool: 'x' }] },
      ['examples', 1],
      'no known tool',
    ],
  ])('%j is refused with its place', (rule, path, message) => {
    expect(
      thrownBy(() => compile([{ decision: 'ask' }, { decision: 'ask', ...rule }])),
    ).toMatchObject({
      code: 'policy_invalid',
      path: ['policy', 1, ...path],
      message: expect.stringContaining(message),
    });
  });

  test('true examples pass, with the footprint, caller and taint that they imply', async () => {
    const args = { id: 7 };
    const examples = [
      { matches: true, args },
      { matches: true, args: { id: 8 }, caller: 'manager', tainted: true },
      { matches: false, args: { id: 8 } },
      { matches: false, args, tool: 'crm.get' },
    ];
    const when = '"order:7" in footprint.writes || caller == "manager" && tainted';
    expect(await matches({ tool: 'refund', when, examples })).toBe(true);
  });

  test.each([() => 'allow', { decide: () => 'allow' }, { version: '1' }, null])(
    'a policy that is neither rules nor a versioned function is refused (%#)',
    (policy) => {
      expect(thrownBy(() => compile(policy)).code).toBe('policy_invalid');
    },
  );
});

describe('a policy function', () => {
  const saying = (answer) => decide({ version: '3', decide: answer });

  test('gives a decision, a ruling, or nothing', async () => {
    expect(await saying(({ caller }) => (caller === 'manager' ? 'allow' : 'deny'))).toMatchObject({
      decision: 'allow',
      rules: ['policy@3'],
    });
    expect(
      (await saying(async () => ({ decision: 'ask', approvers: 2, role: 'lead' }))).quorums,
    ).toEqual([{ approvers: 2, role: 'lead' }]);
    expect((await saying(() => undefined)).rules).toEqual(['default']);
  });

  test.each([() => true, () => null, () => 'Allow', () => Promise.reject(new Error('SECRET'))])(
    'denies if it gives no valid answer, and its error stays private (%#)',
    async (answer) => {
      const verdict = await saying(answer);
      expect(verdict.decision).toBe('deny');
      expect(JSON.stringify(verdict)).not.toContain('SECRET');
    },
  );

  test('denies after ten seconds of silence', async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const deciding = saying(() => new Promise(() => undefined));
    await vi.advanceTimersByTimeAsync(10_000);
    expect((await deciding).decision).toBe('deny');
  });

  test('cannot change the arguments that are recorded', async () => {
    const policy = {
      version: '1',
      decide: ({ args }) => (Reflect.set(args, 'amount', 1), 'allow'),
    };
    expect((await harness([tool()], { policy }).admit({ amount: 9 })).proposal.facts.args).toEqual({
      amount: 9,
    });
  });
});
