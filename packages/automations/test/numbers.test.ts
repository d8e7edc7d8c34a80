import { expect, test } from 'vitest';
import { agent, assignmentIn, sequence, statesOf, tool, toolOf, world } from './world.ts';

const ORDER = '{"id":1790000000000000123,"total":{"amount":98765432109876.54},"fee":1.50}';
const create = tool('create', 'create', {}, { result: { type: 'json' } });
const from = (pointer) => ({ value: { node: 'create', pointer } });

function shop(order = ORDER, script = []) {
  const refunds = [];
  const tools = [
    toolOf('create', 'external', () => order),
    toolOf('refund', 'external', ({ value }) => (refunds.push(value), 'Refunded')),
  ];
  return { ...world({ tools, script }), refunds };
}

test.each([
  ['/id', '1790000000000000123'],
  ['/total', '98765432109876.54'],
])(
  'a tool step is not given %s rounded, and the action before it stands',
  async (pointer, number) => {
    const { run, refunds } = shop();
    const view = await run(sequence(create, tool('refund', 'refund', from(pointer))));
    expect(refunds).toEqual([]);
    expect(statesOf(view)).toEqual({ create: 'succeeded', refund: 'automation_number_inexact' });
    expect(view.failure.message).toMatch(new RegExp(`"value" .*${number}.*give it as text`));
    expect(view.steps[0].result).toEqual({
      id: '1790000000000000123',
      total: { amount: '98765432109876.54' },
      fee: 1.5,
    });
  },
);

test('the rest of such a result can be bound', async () => {
  const { run, refunds } = shop();
  await run(sequence(create, tool('refund', 'refund', from('/fee'))));
  expect(refunds).toEqual([1.5]);
});

test('an agent step reads a long number as text', async () => {
  const { run, model } = shop(ORDER, ['Done']);
  await run(sequence(create, agent('tell', { inputs: from('/id') })));
  expect(assignmentIn(model.requests[0]).inputs).toEqual({ value: '1790000000000000123' });
});

test("a tool's bigint is bound as text", async () => {
  const { run, refunds } = shop({ id: 1790000000000000123n });
  await run(sequence(create, tool('refund', 'refund', from('/id'))));
  expect(refunds).toEqual(['1790000000000000123']);
});
