import { defineTool, toolFailure } from '@tollgate/runtime';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, pay, readTool, refundTool } from '../runs/fixtures.ts';
import { by, shop } from './shop.ts';

/** A shop whose `get_order` gives each of these results in turn. */
function looking(policy, ...results) {
  const getOrder = defineTool({
    name: 'get_order',
    description: 'Read an order',
    input: z.object({ id: z.string(), verbose: z.boolean().optional() }),
    effect: 'read',
    execute: () => results.shift(),
  });
  const tools = [getOrder, refundTool([])];
  const made = Array.isArray(policy) ? shop(policy, { tools }) : shop([], { tools, policy });
  const ask = (tool, args, sessionId = 's') => made.runtime.call({ tool, args, sessionId });
  return {
    ...made,
    read: (id, sessionId?) => ask('get_order', { id, verbose: true }, sessionId),
    pay: async (order, amount) => (await ask('refund', { order, amount })).status,
  };
}

const ORDER = "last('get_order', {'id': args.order})";
const unread = { tool: 'refund', when: `${ORDER} == null`, decision: 'deny' };
const tooMuch = {
  tool: 'refund',
  when: `${ORDER} != null && args.amount > ${ORDER}.total`,
  decision: 'deny',
};

test('last is the newest success with those arguments, in this session', async () => {
  const results = [{ total: 1 }, toolFailure('Down'), { total: 10 }, '{"total":20}', { total: 99 }];
  const { read, pay } = looking([unread, tooMuch], ...results);
  await read('7', 'other');
  await read('7');
  expect(await pay('7', 1)).toBe('rejected');
  for (const id of ['7', '7', '8']) await read(id);
  expect([await pay('7', 21), await pay('7', 20)]).toEqual(['rejected', 'success']);
});

test('a receipt names the call that was read, and replay agrees although a later one differs', async () => {
  const { runtime, read, pay } = looking([unread, tooMuch], { total: 20 }, { total: 1 });
  await pay('7', 1);
  const { callId } = await read('7');
  await pay('7', 20);
  await read('7');
  const [refused, , paid] = await runtime.receipts('s');
  expect(refused.governance.verdict.recalled).toEqual([
    { tools: ['get_order'], args: { id: '7' } },
  ]);
  expect(paid.governance.verdict.recalled).toMatchObject([{ callId }]);
  expect(await runtime.replayPolicy('s')).toEqual([]);
});

test('replay works last out for a rule that is new', async () => {
  const { journal, read, pay } = looking([], { total: 5 }, { total: 50 });
  await pay('7', 1);
  await read('7');
  await pay('7', 20);
  await read('7');
  await pay('7', 21);
  const tools = [
    refundTool([]),
    defineTool({
      name: 'get_order',
      description: '',
      input: z.object({ id: z.string() }),
      effect: 'read',
      execute: () => '',
    }),
  ];
  const differences = await shop([unread, tooMuch], { journal, tools }).runtime.replayPolicy('s');
  expect(differences.map(({ facts }) => facts.args.amount)).toEqual([1, 20]);
});

test('an action that a person settled as happened is a success', async () => {
  const after = () => Promise.reject(new Error('HTTP 504'));
  const once = {
    tool: 'refund',
    when: "last('refund', {'order': args.order}) != null",
    decision: 'deny',
  };
  const { runtime } = shop([once], { tool: { after } });
  const refund = (amount) =>
    runtime.call({ tool: 'refund', args: { order: '7', amount }, sessionId: 's' });
  await runtime.settle((await refund(1)).waiting[0].id, { ...by, outcome: 'happened' });
  expect((await refund(2)).code).toBe('policy_denied');
});

test('a number too long for a double is not taken for its neighbour', async () => {
  const seen = [];
  const decide = ({ last }) => (seen.push(last('get_order', {})), 'allow');
  const { read, pay } = looking({ version: '1', decide }, '{"id":1790000000000000123}');
  await read('7');
  await pay('7', 1);
  expect(seen).toEqual([null, { id: '1790000000000000123' }]);
});

test('a policy function gets the time and the session', async () => {
  const seen = [];
  const decide = ({ now, session }) => void seen.push({ now, session });
  const { read, clock } = looking({ version: '1', decide }, 'ok');
  await read('7');
  expect(seen).toEqual([{ now: clock.time, session: 's' }]);
});

describe('last, among subagents and branches', () => {
  const afterLookup = { tool: 'refund', when: "last('lookup') == 'fraud'", decision: 'deny' };
  const [lookup, delegate] = [call('lookup'), call('delegate', { agent: 'clerk', task: 'Help' })];
  const go = { sessionId: 's', text: 'Go' };

  function family(script, { rules = [afterLookup], results = ['fraud'], ...options } = {}) {
    const ledger = [];
    const tools = [readTool(() => results.shift()), refundTool(ledger)];
    let time = 0;
    const made = shop(rules, {
      script,
      tools,
      agents: { clerk: {} },
      now: () => ++time,
      ...options,
    });
    const ids = async () => (await made.runtime.sessions()).map(({ sessionId }) => sessionId);
    const exports = async () => Promise.all((await ids()).map((id) => made.runtime.export(id)));
    return { ...made, ledger, ids, exports };
  }

  const SCRIPTS = [
    ["a parent's call", [lookup, delegate, pay(1), 'No.', 'No.']],
    ["a finished child's", [delegate, lookup, 'Read.', pay(1), 'No.']],
    ["a sibling's", [delegate, lookup, 'Read.', delegate, pay(1), 'No.', 'No.']],
  ];

  test.each(SCRIPTS)('sees %s, and replay agrees on any part', async (_, script) => {
    const { runtime, ledger, ids, exports } = family(script);
    expect([(await runtime.run(go)).status, ledger]).toEqual(['completed', []]);
    for (const id of await ids()) expect(await runtime.replayPolicy(id)).toEqual([]);
    for (const one of await exports())
      expect(await family([]).runtime.replayPolicy([one])).toEqual([]);
  });

  test.each(SCRIPTS)('replay works out %s for a rule that is new', async (_, script) => {
    const { runtime, journal, ledger, ids, exports } = family(script, { rules: [] });
    await runtime.run(go);
    expect(ledger).toEqual([1]);
    const denied = [{ facts: { tool: 'refund' }, replayed: { decision: 'deny' } }];
    const stored = family([], { journal }).runtime;
    expect(await stored.replayPolicy(await ids())).toMatchObject(denied);
    for (const order of [await exports(), (await exports()).toReversed()])
      expect(await family([]).runtime.replayPolicy(order)).toMatchObject(denied);
  });

  test('replay does not see what a child read later', async () => {
    const { runtime, journal } = family([pay(1), delegate, lookup, 'Read.', 'Oh.'], { rules: [] });
    await runtime.run(go);
    expect(await family([], { journal }).runtime.replayPolicy('s')).toEqual([]);
  });

  test('takes the newest, whichever session made it', async () => {
    const script = [lookup, delegate, lookup, 'Read.', pay(1), lookup, pay(2), 'Done.'];
    const { runtime, ledger } = family(script, { results: ['fine', 'fraud', 'fine'] });
    await runtime.run(go);
    expect(ledger).toEqual([2]);
  });

  test('sees what a session branched from, also in a policy function', async () => {
    const decide = ({ last }) => (last('lookup') === 'fraud' ? 'deny' : 'allow');
    const script = [lookup, 'Read.', pay(1), 'No.', pay(2), 'Done.'];
    const { runtime, ledger } = family(script, { policy: { version: '1', decide } });
    const { turnId } = await runtime.run(go);
    await runtime.run({ text: 'Pay', lineage: { parentSessionId: 's', branchOfTurnId: turnId } });
    await runtime.run({ text: 'Pay' });
    expect(ledger).toEqual([2]);
  });
});
