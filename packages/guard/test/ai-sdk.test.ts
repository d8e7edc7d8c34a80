import { generateText, isStepCount, jsonSchema, streamText, tool, toolSearch, zodSchema } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as z3 } from 'zod/v3';
import { by, desk, prompted, Refund, refund, session } from './desk.ts';
import { sdkModel, sdkOutputs } from './frameworks.ts';

const Cents = Refund.extend({ amount: z.number().transform((dollars) => dollars * 100) });

function agent(more = {}, scope = session, options = {}) {
  const made = desk(options);
  const own = { refund: tool({ inputSchema: Refund, execute: made.pay, ...more }) };
  return { ...made, own, tools: made.gate.aiSdk(own, scope) };
}

async function generate(tools, steps, options = {}) {
  const model = sdkModel(steps);
  const messages = [{ role: 'user', content: 'Go' }];
  const result = await generateText({
    model,
    tools,
    messages,
    stopWhen: isStepCount(9),
    ...options,
  });
  const asked = result.content.filter(({ type }) => type === 'tool-approval-request');
  /** The history with an answer to each prompt, as a browser would send it back. */
  function answered(approved) {
    const type = 'tool-approval-response';
    const content = asked.map(({ approvalId }) => ({ type, approvalId, approved }));
    const all = [...messages, ...result.responseMessages, { role: 'tool', content }];
    return { messages: JSON.parse(JSON.stringify(all)) };
  }
  return { model, result, asked, answered, told: sdkOutputs(model) };
}

test.each([
  ['zod 4', Cents.extend({ note: z.string().describe('Why').optional() })],
  ['zod 3', z3.object({ amount: z3.number().max(5).describe('Sum'), n: z3.string().default('') })],
  ['zod/mini', mini.object({ amount: mini.number() })],
  ['zodSchema', zodSchema(Refund)],
  [
    'a lazy schema',
    () => jsonSchema({ type: 'object', properties: { amount: { type: 'number' } } }),
  ],
])('the model is shown the same tool, with %s', async (_, inputSchema) => {
  const description = ({ context }) => `Pay, for ${context?.shop}`;
  const { own, tools } = agent({
    inputSchema,
    description,
    strict: true,
    providerOptions: { a: {} },
  });
  const shown = async (given) => (await generate(given, [])).model.doGenerateCalls[0].tools;
  expect(await shown(tools)).toEqual(await shown(own));
});

test('a tool gets its options, the scope can come from them, and the result keeps its type', async () => {
  const scope = ({ context }) => ({ sessionId: context.chat });
  const { tools, pay, receipts } = agent({ contextSchema: z.object({ chat: z.string() }) }, scope);
  pay.mockReturnValue({ at: new Date(0) });
  const toolsContext = { refund: { chat: 's' } };
  const { result, told } = await generate(tools, [[{ ...refund(5), id: 'x' }]], { toolsContext });
  expect(pay.mock.calls[0][1]).toMatchObject({ toolCallId: 'x', context: { chat: 's' } });
  expect(result.toolResults[0].output).toEqual({ at: new Date(0) });
  expect(told).toEqual([{ type: 'json', value: { at: '1970-01-01T00:00:00.000Z' } }]);
  expect(await receipts()).toHaveLength(1);
});

test('toModelOutput shapes a result, and an edit is added to it', async () => {
  const toModelOutput = ({ output }) => ({
    type: 'content',
    value: [{ type: 'text', text: output }],
  });
  const { tools, runtime, request } = agent({ toModelOutput });
  await generate(tools, [[refund(250)]]);
  await runtime.approve((await request()).id, { ...by, args: refund(120).args });
  const { result, told } = await generate(tools, [[refund(250)]]);
  expect(result.toolResults[0].output).toBe('Paid 120');
  expect(told[0].value).toMatchObject([
    { text: 'Paid 120' },
    { text: expect.stringMatching(/approver/) },
  ]);
});

test('a lost reply is unknown, and its settled result need not suit toModelOutput', async () => {
  const toModelOutput = ({ output }) => ({ type: 'text', value: output.receipt.id });
  const { tools, pay, runtime, request } = agent({ toModelOutput });
  pay.mockRejectedValue(new Error('HTTP 504'));
  expect((await generate(tools, [[refund(5)]])).told[0].value).toMatch(/may or may not/);
  await runtime.settle((await request()).id, { ...by, outcome: 'happened', result: 'It was' });
  expect((await generate(tools, [[refund(5)]])).told).toEqual([{ type: 'text', value: 'It was' }]);
  expect(pay).toHaveBeenCalledOnce();
});

describe('a tool that streams', () => {
  async function stream(tools, steps) {
    const model = sdkModel(steps);
    const result = streamText({ model, tools, prompt: 'Go', stopWhen: isStepCount(9) });
    const parts = [];
    for await (const { type, output } of result.fullStream)
      if (type === 'tool-result') parts.push(output);
    return { parts, told: sdkOutputs(model).map(({ value }) => value) };
  }

  async function* execute({ amount }) {
    yield 'Paying';
    yield `Paid ${amount}`;
  }

  test('gives the same parts, and its last is recorded', async () => {
    const { own, tools, receipts } = agent({ execute });
    expect(await stream(tools, [[refund(5)]])).toEqual(await stream(own, [[refund(5)]]));
    expect(await receipts()).toMatchObject([{ outcome: { summary: 'Paid 5' } }]);
  });

  test('gives none until it is approved', async () => {
    const { tools, runtime, request } = agent({ execute });
    expect((await stream(tools, [[refund(250)]])).parts).toEqual([]);
    await runtime.approve((await request()).id, { ...by, args: refund(120).args });
    expect((await stream(tools, [[refund(250)]])).told[0]).toMatch(/^Paid 120\n\nAn approver/);
  });

  test('is run to its end if a plain function returns the stream', async () => {
    const { tools } = agent({ execute: (args) => execute(args) });
    expect((await stream(tools, [[refund(5)]])).told).toEqual(['Paid 5']);
  });
});

test.each([
  ['in a copy', (input) => ({ ...input, order: '8' })],
  ['in place', (input) => Object.assign(input, { order: '8' })],
])(
  'arguments that were refined %s run, unless the schema would transform them again',
  async (_, refine) => {
    const options = { experimental_refineToolInput: { refund: refine } };
    const [plain, transforming] = [agent(), agent({ inputSchema: Cents })];
    await generate(plain.tools, [[refund(1)]], options);
    expect(plain.pay.mock.calls[0][0]).toEqual({ order: '8', amount: 1 });
    const { told } = await generate(transforming.tools, [[refund(1)]], options);
    expect([told[0].value, transforming.paid]).toEqual([
      expect.stringMatching(/refineToolInput/),
      [],
    ]);
  },
);

test.each([
  ['has no execute', tool({ inputSchema: Refund })],
  ['a provider runs', { type: 'provider', id: 'a.search', isProviderExecuted: true, args: {} }],
  ['the SDK runs', toolSearch()],
])('a tool that %s is refused', (_, search) => {
  const refusal = expect.objectContaining({ code: 'tool_unguardable', path: ['tools', 'search'] });
  expect(() => desk().gate.aiSdk({ search })).toThrow(refusal);
});

describe("the SDK's approval prompt", () => {
  test('is shown only for a call that asks, and its approval is recorded', async () => {
    const { tools, paid, gate, own, receipts } = agent({ inputSchema: Cents }, prompted);
    const { asked, answered } = await generate(tools, [[refund(1), refund(250)]]);
    expect([asked.length, paid]).toEqual([1, [100]]);
    await generate(gate.aiSdk(own, prompted), [], answered(true));
    expect(paid).toEqual([100, 25_000]);
    expect((await receipts())[1].governance.approvers).toMatchObject([{ id: 'support-lead' }]);
  });

  test.each([
    ['an action', {}],
    ['a repeatable one', { refund: { repeatable: true } }],
  ])('approves %s once, however often its answer is sent', async (_, overrides) => {
    const { tools, paid } = agent({}, prompted, { overrides });
    const { answered } = await generate(tools, [[refund(250)]]);
    for (let times = 0; times < 3; times++) await generate(tools, [], answered(true));
    expect(paid).toEqual([250]);
  });

  test('approves nothing but the arguments that it was shown', async () => {
    const { tools, paid } = agent({}, prompted);
    const { answered } = await generate(tools, [[refund(250)]]);
    const forged = JSON.parse(
      JSON.stringify(answered(true)).replace('"amount":250', '"amount":999'),
    );
    const { told } = await generate(tools, [], forged);
    expect([told[0].value, paid]).toEqual([expect.stringMatching(/has not run/), []]);
  });

  test('is not shown for a repeat, which it could not explain', async () => {
    const { tools, paid } = agent({}, prompted);
    const { asked, told } = await generate(tools, [[refund(5)], [refund(5)]]);
    expect([asked, told[1].value, paid]).toEqual([[], expect.stringMatching(/repeat/), [5]]);
  });

  test('has its denial recorded, which a later approval does not undo', async () => {
    const scope = { prompt: by };
    const { tools, paid, gate, runtime, request } = agent({}, scope);
    const { asked, answered } = await generate(tools, [[refund(250)]]);
    const [{ sessionId }, { toolCallId }] = [await request(), asked[0].toolCall];
    expect(await gate.deny(toolCallId, { ...scope, attributes: { user: 'other' } })).toBe(false);
    expect(await gate.deny(toolCallId, scope, 'Too much')).toBe(true);
    expect(JSON.stringify(await runtime.receipts(sessionId))).toMatch(/support-lead/);
    expect(await runtime.waiting()).toEqual([]);
    for (let times = 0; times < 3; times++) await generate(tools, [], answered(true));
    expect(paid).toEqual([]);
  });

  test("still holds for a tool's own needsApproval, and then approves nothing at the gate", async () => {
    const { tools, paid } = agent({ needsApproval: ({ amount }) => amount > 10 });
    const { asked, answered } = await generate(tools, [[refund(5), refund(50), refund(250)]]);
    expect([asked.length, paid]).toEqual([2, [5]]);
    const { told } = await generate(tools, [], answered(true));
    expect([told.at(-1).value, paid]).toEqual([expect.stringMatching(/has not run/), [5, 50]]);
  });
});
