import { expect, test } from 'vitest';
import { z } from 'zod';
import { compilePolicy } from '../src/index.ts';
import { harness, thrownBy, tool } from './harness.ts';

const tools = [
  tool({
    name: 'refund',
    input: z.object({
      order: z.string().toUpperCase(),
      amount: z.number().positive().default(200),
    }),
  }),
  tool({ name: 'get_order', effect: 'read', input: { properties: { id: { type: 'string' } } } }),
];
const known = { tools: tools.map(({ entry }) => entry), agents: ['main'] };
const compile = (policy) => compilePolicy({ policy, defaultDecision: 'allow' }, known);

const DAILY = { sum: 'args.amount', per: 'attributes.customer', within: '24h', max: 500 };
const check = (example, limit = DAILY) =>
  compile([
    {
      tool: 'refund',
      when: "args.order == 'X' && last('get_order', {'id': 'X'}) == null",
      decision: 'deny',
    },
    {
      name: 'daily',
      tool: 'refund',
      limit,
      decision: 'ask',
      examples: [{ args: { order: 'a' }, attributes: { customer: 'ann' }, ...example }],
    },
  ]).checkExamples();

const refund = (amount, rest = {}) => ({ args: { order: 'b', amount }, ...rest });
const LOOKUP = { tool: 'get_order', args: { id: 'X' }, result: { paid: 5 } };
const PARIS = { ...DAILY, within: 'day', timeZone: 'Europe/Paris' };
const RUNNING = { max: 1, within: 'running' };

test.each([
  ['allow', { earlier: [refund(300)] }],
  ['ask', { earlier: [refund(150), refund(151, { ago: '23h', session: 'other' })] }],
  ['allow', { earlier: [refund(400, { ago: '24h' })] }],
  ['allow', { earlier: [refund(400, { attributes: { customer: 'bob' } })] }],
  ['ask', { now: '2027-06-01T02:00:00+02:00', earlier: [refund(400, { ago: '2h' })] }, PARIS],
  ['allow', { now: '2027-06-01T01:59:00+02:00', earlier: [refund(400, { ago: '2h' })] }, PARIS],
  ['allow', { earlier: [refund(1)] }, RUNNING],
  ['ask', { earlier: [refund(1, { running: true })] }, RUNNING],
  ['ask', { earlier: [{ args: { order: 'A' } }] }],
  ['deny', { args: { order: 'x' } }],
  ['allow', { args: { order: 'x' }, earlier: [LOOKUP] }],
  ['deny', { args: { order: 'x' }, earlier: [{ ...LOOKUP, session: 'other' }] }],
])('the whole policy gives %s for %j', async (decision, example, limit = DAILY) => {
  await check({ ...example, decision }, limit);
  const wrong = decision === 'ask' ? 'allow' : 'ask';
  await expect(check({ ...example, decision: wrong }, limit)).rejects.toMatchObject({
    code: 'policy_invalid',
    path: ['policy', 1, 'examples', 0],
    message: expect.stringContaining(`it should get ${wrong}, and gets ${decision}`),
  });
});

test.each([
  [{ decision: 'deny', args: { order: 'a', amount: -1 } }, 'the schema of refund refuses it'],
  [{ decision: 'allow', args: { order: 'a', amont: 1 } }, 'amont'],
  [{ decision: 'allow', earlier: [{ args: {} }] }, 'in earlier[0], the schema of refund refuses'],
  [{ decision: 'allow', earlier: [{ args: { order: 'x' } }] }, 'it could not have happened'],
  [{ decision: 'allow', earlier: [{ tool: 'nothing' }] }, 'it names no known tool'],
  [{ matches: false, args: { amount: 501 } }, 'the rule matches it, and should not'],
  [{ matches: true, args: { amount: 500 } }, 'the rule does not match it, and should'],
  [{ matches: false, attributes: {} }, '`per` failed'],
])('the example %j is wrong', async (example, message) => {
  await expect(check(example)).rejects.toThrow(message);
});

test.each([
  [{}, 'say what must come of this call'],
  [{ decision: 'ask', earlier: [{ ago: 'yesterday' }] }, 'earlier[0].ago: must be a duration'],
  [{ decision: 'ask', now: '2027-06-01T03:00:00' }, 'now: must be a time'],
])('the example %j is refused at once', (example, message) => {
  expect(thrownBy(() => check(example)).message).toContain(message);
});

test("a rule sees an example's arguments as their schema gives them, if they are whole", () => {
  const load = (example) =>
    compile([
      {
        tool: 'refund',
        when: "args.amount > 100 && args.order == 'A'",
        decision: 'ask',
        examples: [example],
      },
    ]);
  expect(load({ matches: true, args: { order: 'a' } }).checkExamples).toBeUndefined();
  expect(() => load({ matches: false, args: { amount: 5 } })).not.toThrow();
  expect(() => load({ matches: false, args: { order: 'a', amount: 200 } })).toThrow('should not');
  expect(() => load({ matches: true, args: { order: 'a', amont: 5 } })).toThrow('"amont"');
});

test('no call is admitted under a policy with a wrong example', async () => {
  const examples = [{ args: { order: 'a' }, decision: 'ask' }];
  const { call } = harness(tools, { policy: [{ tool: 'refund', decision: 'allow', examples }] });
  await expect(call({ order: 'a' })).rejects.toMatchObject({ code: 'policy_invalid' });
});
