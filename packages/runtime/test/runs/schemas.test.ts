import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createRuntime, defineTool, memoryJournal } from '../../src/index.ts';

const call = (args) => ({ calls: [{ name: 'refund', args }] });

function shop(script, decision = 'allow') {
  const paid = [];
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    execute: (args) => (paid.push(args), 'Refunded'),
  });
  const model = scriptedModel(script);
  return {
    paid,
    model,
    runtime: createRuntime({
      journal: memoryJournal(),
      model,
      tools: [refund],
      policy: [{ decision }],
    }),
  };
}

describe('an argument that the tool would lose', () => {
  const asked = { order: '7', amount: 90 };

  test('stops the call, and the model is told which it is', async () => {
    const repeatResult = ({ messages }) => messages.at(-1).text;
    const { runtime, paid } = shop([
      call({ ...asked, currency: 'JPY', dry_run: true }),
      repeatResult,
    ]);
    const { finalOutput, sessionId } = await runtime.run({ text: 'What would a refund do?' });
    expect(paid).toEqual([]);
    expect(finalOutput).toMatch(/currency: .*would be ignored.*dry_run: .*would be ignored/);
    const [{ outcome }] = await runtime.receipts(sessionId);
    expect(outcome.code).toBe('schema_validation_failed');
  });

  test("is refused in an approver's edit, and the request stays open", async () => {
    const { runtime, paid } = shop([call(asked)], 'ask');
    const { sessionId, waiting } = await runtime.run({ text: 'Refund' });
    const args = { ...asked, dry_run: true };
    await expect(runtime.approve(waiting[0].id, { by: 'lead', args })).rejects.toMatchObject({
      code: 'arguments_invalid',
      message: expect.stringContaining('dry_run'),
    });
    expect((await runtime.resume(sessionId)).status).toBe('waiting');
    expect(paid).toEqual([]);
  });
});

describe('an output schema', () => {
  test.each([
    [{ total: { type: 'number' } }, /^output\.total: /],
    [{ type: 'numbr' }, /^output\.type: /],
    [{ type: 'number', maximun: 100 }, /^output\.maximun: /],
    [{ $ref: '#/$defs/missing' }, /does not resolve/],
    [{ type: 'json_schema', json_schema: { schema: {} } }, /^output\.json_schema: /],
    [{ $defs: { a: { $anchor: 'x' }, b: { $anchor: 'x', type: 'null' } } }, /more than one/],
  ])('that is faulty is refused before the model is called: %j', async (output, message) => {
    const { runtime, model } = shop([]);
    expect((await runtime.run({ text: 'Go', output })).failure).toEqual({
      class: 'preflight',
      code: 'schema_invalid',
      message: expect.stringMatching(message),
    });
    await expect(runtime.submit({ text: 'Go', output })).rejects.toThrow(message);
    expect(model.requests).toEqual([]);
  });

  test('cannot be submitted with a refinement, which no worker could apply', async () => {
    const { runtime } = shop([]);
    const total = z.number().refine((value) => value <= 100);
    await expect(runtime.submit({ text: 'Go', output: z.object({ total }) })).rejects.toThrow(
      /^output: .*refinements/,
    );
  });

  test("goes by its stored form after a submission, with zod's own notes and formats", async () => {
    const { runtime } = shop(['{"id":"b"}', '{"id":"a1"}']);
    const output = z.object({ id: z.string().startsWith('a').meta({ owner: 'shop' }) });
    const { sessionId } = await runtime.submit({ text: 'Go', output });
    expect((await runtime.resume(sessionId)).output).toEqual({ id: 'a1' });
  });
});

describe('a request past a limit', () => {
  const flood = Array(1_300_000).fill({});
  const long = { role: 'user', text: 'x'.repeat(4 * 1024 * 1024) };
  const event = { type: 'model_response', parts: flood };

  test.each([
    ['context: must have at most 10,000 items', { context: flood }],
    ['context: must hold at most 67,108,864 characters', { context: Array(17).fill(long) }],
    ['quotes: must have at most 100 items', { quotes: flood }],
    ['attachments: must have at most 8 items', { attachments: flood }],
    ['runtimeContext: must have at most 50,000 items', { runtimeContext: flood }],
    ['runtimeContext: must hold at most 1,000,000 values', { runtimeContext: [event] }],
    ['initialRuntimeEvent: must hold at most 1,000,000 values', { initialRuntimeEvent: event }],
    [
      'orchestration.agents: must have at most 1,000 items',
      { orchestration: { mayDelegate: true, agents: flood } },
    ],
    ['output: a schema must hold at most 25,000 values', { output: { anyOf: flood } }],
  ])('is refused by its name: %s', async (limit, request) => {
    const { failure } = await shop([]).runtime.run({ text: 'Go', ...request });
    expect(failure).toMatchObject({ class: 'preflight', message: `${limit}.` });
  });

  test('and one at the limit is taken whole, or told of its first fault', async () => {
    const { runtime } = shop([({ messages }) => `${messages.length}`]);
    const context = Array(10_000).fill({ role: 'user', text: 'a' });
    const faulty = await runtime.run({ text: 'Go', context: context.with(9000, {}) });
    expect(faulty.failure.message).toMatch(/^context\[9000\]\.role: /);
    const { events } = await runtime.run({ text: 'Go', context });
    expect(events.find(({ messages }) => messages).messages).toHaveLength(10_000);
  });
});
