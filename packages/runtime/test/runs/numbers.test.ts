import { createRuntime, defineTool, memoryJournal } from '../../src/index.ts';
import { scriptedModel } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';

function shop(amount, script) {
  const paid = [];
  const refund = defineTool({
    name: 'refund',
    description: 'Refund',
    input: z.object({ amount }),
    effect: 'external',
    execute: (args) => (paid.push(args.amount), 'Paid'),
  });
  const model = scriptedModel(script);
  const runtime = createRuntime({
    journal: memoryJournal(),
    model,
    tools: [refund],
    defaultDecision: 'allow',
  });
  return { runtime, paid, told: () => model.requests[1].messages.at(-1).text };
}
const pay = (amount) => ({ calls: [{ name: 'refund', args: `{"amount":${amount}}` }] });

test('a long decimal is not paid rounded, and arrives whole as text', async () => {
  const script = [pay('98765432109876.54'), pay('"98765432109876.54"'), 'Done'];
  const { runtime, paid, told } = shop(z.union([z.number(), z.string()]), script);
  await runtime.run({ text: 'Go' });
  expect(paid).toEqual(['98765432109876.54']);
  expect(told()).toMatch(/98765432109876.54.*give it as text/);
});

test('a schema does not round a long number that came as text', async () => {
  const script = [pay('"1790000000000000123"'), pay('"19.90"'), 'Done'];
  const { runtime, paid, told } = shop(z.coerce.number(), script);
  await runtime.run({ text: 'Go' });
  expect(paid).toEqual([19.9]);
  expect(told()).toMatch(/amount: has too many digits.*1790000000000000123/);
});

test('a structured answer with a long decimal is sent back', async () => {
  const { runtime, told } = shop(z.number(), ['{"sum":98765432109876.54}', '{"sum":1.50}']);
  const { output } = await runtime.run({ text: 'Go', output: z.object({ sum: z.number() }) });
  expect(output).toEqual({ sum: 1.5 });
  expect(told()).toMatch(/98765432109876.54.*give it as text/);
});

test('a call whose arguments its provider doubts does not run', async () => {
  const call = { type: 'tool_call', name: 'refund', arguments: '{}', malformed: 'Rounded.' };
  const parts = [[call], [{ type: 'text', text: 'Done' }]];
  const usage = { inputTokens: 1, outputTokens: 1 };
  const generate = async () => ({
    model: 'm',
    origin: 'm',
    parts: parts.shift(),
    finishReason: 'stop',
    usage,
  });
  const refund = defineTool({
    name: 'refund',
    description: 'Refund',
    input: z.object({}),
    effect: 'read',
    execute: () => 'Paid',
  });
  const runtime = createRuntime({
    journal: memoryJournal(),
    model: { name: 'm', generate },
    tools: [refund],
  });
  const { sessionId } = await runtime.run({ text: 'Go' });
  const [{ outcome }] = await runtime.receipts(sessionId);
  expect(outcome).toMatchObject({ status: 'failure', error: expect.stringContaining('Rounded.') });
});
