import { Agent, RunState, tool, toolNamespace, webSearchTool } from '@openai/agents';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { by, desk, prompted, Refund, refund, session } from './desk.ts';
import { openaiAgent, openaiOutputs, openaiRunner } from './frameworks.ts';

function agent(more = {}, scope = session, options = {}) {
  const made = desk(options);
  const own = tool({
    name: 'refund',
    description: '',
    parameters: Refund,
    execute: made.pay,
    ...more,
  });
  return { ...made, own, tools: made.gate.openaiAgents([own], scope) };
}

const run = (tools, steps, options) => openaiRunner.run(openaiAgent(tools, steps), 'Go', options);

/** Goes on from a stored state, as another process would. */
async function resume(tools, stored, answer) {
  const again = openaiAgent(tools);
  const state = await RunState.fromString(again, stored.toString());
  for (const item of state.getInterruptions()) answer(state, item);
  return openaiRunner.run(again, state);
}

const approve = (state, item) => state.approve(item);

test('a tool gets its context and details, and the scope can come from the context', async () => {
  const { tools, pay, receipts } = agent({}, ({ context }) => ({ sessionId: context.chat }));
  await run(tools, [[{ ...refund(5), id: 'x' }]], { context: { chat: 's' } });
  expect(pay.mock.calls[0].slice(1)).toMatchObject([
    { context: { chat: 's' } },
    { toolCall: { callId: 'x' } },
  ]);
  expect(await receipts()).toHaveLength(1);
});

test("a tool's guardrails hold, and an optional argument can be null", async () => {
  const behavior = { type: 'rejectContent', message: 'Blocked' };
  const stop = async ({ toolCall }) => ({
    behavior: toolCall.arguments.includes('13') ? behavior : { type: 'allow' },
  });
  const parameters = Refund.extend({ note: z.string().optional() });
  const { tools } = agent({ parameters, inputGuardrails: [{ name: 'luck', run: stop }] }, prompted);
  const result = await run(tools, [[refund(13, { note: null }), refund(5, { note: null })]]);
  expect(openaiOutputs(result)).toEqual(['Blocked', 'Paid 5']);
});

test('an image stays an image, and an edit is added to it', async () => {
  const { tools, pay, runtime, request } = agent();
  pay.mockReturnValue({
    type: 'image',
    image: { data: new Uint8Array([1]), mediaType: 'image/png' },
  });
  await run(tools, [[refund(250)]]);
  await runtime.approve((await request()).id, { ...by, args: refund(120).args });
  expect(openaiOutputs(await run(tools, [[refund(250)]]))[0]).toMatchObject([
    { image: 'data:image/png;base64,AQ==' },
    { text: expect.stringMatching(/approver/) },
  ]);
});

test('with no errorFunction, a lost reply is unknown, and any other error ends the run', async () => {
  const [lost, broken] = [agent({ errorFunction: null }), agent({ errorFunction: null })];
  lost.pay.mockRejectedValue(new Error('HTTP 504'));
  expect(openaiOutputs(await run(lost.tools, [[refund(5)]]))[0]).toMatch(/may or may not/);
  broken.pay.mockRejectedValue(new Error('No funds'));
  await expect(run(broken.tools, [[refund(5)]])).rejects.toThrow(/No funds/);
});

test('a tool with an outputSchema is refused through its errorFunction', async () => {
  const errorFunction = (_, { code }) => ({ status: code });
  const { tools } = agent({ outputSchema: z.object({ status: z.string() }), errorFunction });
  expect(openaiOutputs(await run(tools, [[refund(250)]]))).toEqual(['{"status":"waiting"}']);
});

test('a tool in a namespace is known by both names', async () => {
  const { gate, own, paid, receipts } = agent();
  const inBank = toolNamespace({ name: 'bank', description: 'The bank', tools: [own] });
  const tools = gate.openaiAgents(inBank, prompted);
  const { state } = await run(tools, [[{ ...refund(5), namespace: 'bank' }]]);
  await resume(tools, state, approve);
  expect([await receipts(), paid]).toMatchObject([[{ tool: 'bank.refund' }], [5]]);
});

test.each([
  ['a hosted tool', webSearchTool()],
  ['an agent', new Agent({ name: 'inner' }).asTool({})],
])('%s is refused', (_, other) => {
  const refusal = expect.objectContaining({ code: 'tool_unguardable' });
  expect(() => desk().gate.openaiAgents([other])).toThrow(refusal);
});

describe('an interruption', () => {
  test('comes only for a call that asks, and its approval counts once', async () => {
    const { tools, paid, receipts } = agent({}, prompted);
    const { state, interruptions } = await run(tools, [[refund(5), refund(250)]]);
    expect([interruptions.length, paid]).toEqual([1, [5]]);
    for (let times = 0; times < 3; times++) await resume(tools, state, approve);
    expect(paid).toEqual([5, 250]);
    expect((await receipts())[1].governance.approvers).toMatchObject([{ id: 'support-lead' }]);
  });

  test('has its rejection recorded', async () => {
    const { tools, paid, gate, receipts } = agent({}, prompted);
    const { state, interruptions } = await run(tools, [[refund(250)]]);
    expect(await gate.deny(interruptions[0].rawItem.callId, prompted, 'Too much')).toBe(true);
    await resume(tools, state, (one, item) => one.reject(item));
    expect([JSON.stringify(await receipts()), paid]).toEqual([
      expect.stringMatching(/Too much/),
      [],
    ]);
  });

  test('approves no later call with alwaysApprove', async () => {
    const { tools, paid } = agent({}, prompted);
    const desk = openaiAgent(tools, [[refund(250)], [refund(999)]]);
    const { state, interruptions } = await openaiRunner.run(desk, 'Go');
    state.approve(interruptions[0], { alwaysApprove: true });
    const told = openaiOutputs(await openaiRunner.run(desk, state));
    expect([told[1], paid]).toEqual([expect.stringMatching(/has not run/), [250]]);
  });

  test("still comes for a tool's own needsApproval", async () => {
    const { tools, paid } = agent({ needsApproval: async (_, { amount }) => amount > 10 });
    const { state } = await run(tools, [[refund(5), refund(50), refund(250)]]);
    expect(paid).toEqual([5]);
    await resume(tools, state, approve);
    expect(paid).toEqual([5, 50]);
  });

  test("is not lost when only the schema's output needs the tool's own approval", async () => {
    const parameters = Refund.extend({ amount: z.number().overwrite((dollars) => dollars * 100) });
    const needsApproval = async (_, { amount }) => amount > 1000;
    const errorFunction = vi.fn();
    const { tools, paid } = agent({ parameters, needsApproval, errorFunction });
    const told = openaiOutputs(await run(tools, [[refund(5), refund(50)]]));
    expect([told, paid]).toEqual([['Paid 500', expect.stringMatching(/needs an approval/)], [500]]);
    expect(errorFunction).not.toHaveBeenCalled();
  });
});
