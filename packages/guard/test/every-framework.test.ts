import { AsyncLocalStorage } from 'node:async_hooks';
import { currentCall } from '@tollgate/guard';
import { memoryJournal, toolFailure } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { by, desk, Refund, refund, session } from './desk.ts';
import { FRAMEWORKS } from './frameworks.ts';

const PLAIN = {
  type: 'object',
  properties: { order: { type: 'string' }, amount: { type: 'number', maximum: 90 } },
  required: ['order', 'amount'],
};

describe.each(FRAMEWORKS)('in $name', ({ name, wrap, run, signalOf, descriptionOf }) => {
  function agent(options = {}, schema = Refund, scope = session) {
    const made = desk(options);
    const tools = wrap(made.gate, schema, made.pay, scope);
    return { ...made, tools, say: (...steps) => run(tools, steps) };
  }

  test('an allowed call runs, and has a receipt', async () => {
    const { say, receipts } = agent({}, Refund, { ...session, attributes: { customer: 'c' } });
    expect(await say([refund(50)])).toEqual(['Paid 50']);
    expect(await receipts()).toMatchObject([
      { effect: 'external', attributes: { customer: 'c' }, outcome: { status: 'success' } },
    ]);
  });

  test('a tool that nobody described or allowed asks', async () => {
    const { say, paid, request } = agent({ policy: [] });
    const [told] = await say([refund(50)]);
    expect([told, paid]).toEqual([expect.stringContaining((await request()).id), []]);
  });

  test('a denied call does not run, and the model is told why', async () => {
    const { say, paid } = agent({ policy: [{ decision: 'deny', reason: 'Not today' }] });
    expect([await say([refund(50)]), paid]).toEqual([[expect.stringMatching(/Not today/)], []]);
  });

  test("a held call runs with its approver's arguments, and the model is told", async () => {
    const { say, paid, request, runtime } = agent({ waitMs: 60_000 });
    const told = say([refund(250)]);
    await runtime.approve((await request()).id, { ...by, args: refund(120).args });
    expect(await told).toEqual([expect.stringMatching(/^Paid 120\n\nAn approver .*"amount":120/)]);
    expect(paid).toEqual([120]);
  });

  test('the model hears of an edit even if the tool then fails', async () => {
    const { say, pay, request, runtime } = agent();
    pay.mockRejectedValue(new Error('No funds'));
    await say([refund(250)]);
    await runtime.approve((await request()).id, { ...by, args: refund(120).args });
    expect(await say([refund(250)])).toEqual([expect.stringMatching(/An approver changed/)]);
  });

  test.each([
    ['a session', session],
    ['no session', {}],
  ])('with %s, one action is done once, however often it is asked for', async (_, scope) => {
    const { say, paid } = agent({}, Refund, scope);
    const told = await say([refund(50), refund(50)], [refund(50)]);
    expect([told[0], told[2]]).toEqual(['Paid 50', expect.stringMatching(/This is a repeat/)]);
    expect(paid).toEqual([50]);
  });

  test('a tool that throws after acting has failed, and its retry asks `reconcile`', async () => {
    const keys = [];
    const reconcile = (_, { idempotencyKey }) =>
      keys.includes(idempotencyKey) ? { outcome: 'happened', result: 'Found' } : undefined;
    const { say, pay, receipts } = agent({ overrides: { refund: { reconcile } } });
    pay.mockImplementation(() => {
      keys.push(currentCall().idempotencyKey);
      throw new Error('Something broke');
    });
    const told = await say([refund(50)], [refund(50)]);
    expect(told).toEqual([expect.stringMatching(/Something broke|An error occurred/), 'Found']);
    expect(keys).toHaveLength(1);
    expect((await receipts())[0].outcome.status).toBe('failure');
  });

  test('a failure that is proven can be tried again', async () => {
    const { say, pay } = agent();
    pay.mockReturnValueOnce(toolFailure('Declined', { outcome: 'not_happened' }));
    const told = await say([refund(50)], [refund(50)]);
    expect(told).toEqual([expect.stringMatching(/Declined/), 'Paid 50']);
  });

  test.each([
    ['zod 4', z.object({ order: z.string(), amount: z.number().max(90) })],
    ['zod 3', z3.object({ order: z3.string(), amount: z3.number().max(90) })],
    ['JSON Schema', PLAIN],
    ["JSON Schema with a server's own keyword", { ...PLAIN, vendorHint: 1 }],
  ])('%s is enforced, and no argument is lost', async (_, schema) => {
    const { say, paid } = agent({}, schema);
    const told = await say([refund(95)], [refund(90, { dry_run: true })], [refund(90)]);
    expect([told[1], paid]).toEqual([expect.stringMatching(/dry_run/), [90]]);
    const policy = [{ tool: 'refund', when: 'args.amout > 1', decision: 'ask' }];
    expect(() => agent({ policy }, schema)).toThrow(/policy\[0\]\.when.*amout/);
  });

  test('a schema that checks less than it seems to is refused', () => {
    const schema = { type: 'object', properties: { amount: { type: 'number', maximun: 9 } } };
    expect(() => agent({}, schema)).toThrow(expect.objectContaining({ code: 'schema_invalid' }));
  });

  const cents = (dollars) => dollars * 100;
  // OpenAI Agents itself refuses a transform of zod 4.
  const zod4 = z.number()[name === 'OpenAI Agents' ? 'overwrite' : 'transform'](cents);
  test.each([
    ['zod 4', Refund.extend({ amount: zod4 })],
    ['zod 3', z3.object({ order: z3.string(), amount: z3.number().transform(cents) })],
  ])('a transform of %s is applied once, also to an edit', async (_, schema) => {
    const { say, paid, request, runtime } = agent({}, schema);
    await say([refund(1)], [refund(250)]);
    await runtime.approve((await request()).id, { ...by, args: refund(0.5).args });
    await say([refund(250)]);
    expect(paid).toEqual([100, 50]);
  });

  test.each(['1790000000000000123', '98765432109876.54'])('%s is not rounded', async (number) => {
    const { say, paid } = agent({ policy: [{ decision: 'allow' }] });
    const args = `{"order":"7","amount":${number}}`;
    const told = await say([{ name: 'refund', args }]);
    expect([told, paid]).toEqual([[expect.stringMatching(/give it as text/)], []]);
  });

  test('nothing runs if the journal fails, and the model is told', async () => {
    const { say, paid } = agent({ journal: faultyJournal(memoryJournal(), () => 'fail') });
    expect([await say([refund(50)]), paid]).toEqual([[expect.stringMatching(/write failed/)], []]);
  });

  test('an abort reaches the tool, and leaves its outcome unknown', async () => {
    const { tools, pay, request } = agent();
    const [abort, stopped] = [new AbortController(), vi.fn()];
    pay.mockImplementation((_, ...rest) => {
      signalOf(...rest).addEventListener('abort', stopped);
      abort.abort();
      return new Promise(() => undefined);
    });
    await expect(run(tools, [[refund(50)]], abort.signal)).rejects.toThrow();
    expect((await request()).kind).toBe('unknown_outcome');
    expect(stopped).toHaveBeenCalledOnce();
  });

  test('calls that queue for one another each keep their own async context', async () => {
    const { say, pay } = agent();
    const user = new AsyncLocalStorage();
    pay.mockImplementation(
      () => new Promise((resolve) => setTimeout(resolve, 20, user.getStore())),
    );
    const told = ['a', 'b', 'c'].map((name, at) => user.run(name, () => say([refund(at)])));
    expect(await Promise.all(told)).toEqual([['a'], ['b'], ['c']]);
  });

  test('overrides give a description, a footprint and a preview', async () => {
    const overrides = {
      '*': { risk: 'high', description: 'Give money back' },
      refund: {
        footprint: ({ order }) => ({ writes: [`order:${order}`] }),
        preview: ({ amount }) => `Pays ${amount}`,
      },
    };
    const { say, tools, request } = agent({
      overrides,
      policy: [{ risk: 'high', decision: 'ask' }],
    });
    await say([refund(50)]);
    expect([descriptionOf(tools), descriptionOf(agent().tools)]).toEqual([
      'Give money back',
      'Pay',
    ]);
    expect(await request()).toMatchObject({
      rules: ['policy[0]'],
      footprint: { writes: ['order:7'] },
      preview: { text: 'Pays 50' },
    });
  });
});
