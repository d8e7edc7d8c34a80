import { defineTool, toolFailure } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { refundTool } from '../runs/fixtures.ts';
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
