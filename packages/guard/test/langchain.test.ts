import { ToolMessage } from '@langchain/core/messages';
import { RunnableLambda } from '@langchain/core/runnables';
import { StructuredTool, tool } from '@langchain/core/tools';
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { describe, expect, test, vi } from 'vitest';
import { by, desk, prompted, Refund, refund, session } from './desk.ts';
import { graphOf, langchainAgent, toolMessages } from './frameworks.ts';

const THREAD = { configurable: { thread_id: 's' } };
const GO = { messages: ['Go'] };

function agent(more = {}, scope = session, options = {}) {
  const made = desk(options);
  const own = tool(made.pay, { name: 'refund', schema: Refund, ...more });
  return { ...made, tools: made.gate.langchain([own], scope) };
}

const told = async (tools, steps) => toolMessages(await graphOf(tools, steps).invoke(GO, THREAD));

test('a tool gets its config, and the scope can come from it', async () => {
  const { tools, pay, receipts } = agent({}, (config) => ({
    sessionId: config.configurable.thread_id,
  }));
  await told(tools, [[{ ...refund(5), id: 'x' }]]);
  expect(pay.mock.calls[0][1]).toMatchObject({ ...THREAD, toolCall: { id: 'x' } });
  expect(await receipts()).toHaveLength(1);
});

test('an artifact stays apart from the content, and a refusal is an error message', async () => {
  const { tools, pay, runtime, request } = agent({ responseFormat: 'content_and_artifact' });
  pay.mockReturnValue(['Paid', new Uint8Array([1])]);
  expect(await told(tools, [[refund(250)]])).toMatchObject([
    { status: 'error', content: expect.stringMatching(/^This call has not run/) },
  ]);
  await runtime.approve((await request()).id, { ...by, args: refund(120).args });
  expect(await told(tools, [[refund(250)]])).toMatchObject([
    { content: expect.stringMatching(/^Paid\n\nAn approver/), artifact: new Uint8Array([1]) },
  ]);
});

test('a Command reaches the graph, and an edit is added to its message', async () => {
  const { tools, pay, runtime, request } = agent();
  pay.mockImplementation((_, { toolCall }) => {
    const messages = [new ToolMessage({ content: 'Paid', tool_call_id: toolCall.id })];
    return new Command({ update: { messages } });
  });
  await told(tools, [[refund(250)]]);
  await runtime.approve((await request()).id, { ...by, args: refund(120).args });
  expect((await told(tools, [[refund(250)]]))[0].content).toMatch(/^Paid\n\nAn approver/);
});

test('a generator streams to the callbacks, and what it returns is recorded', async () => {
  const { tools, pay, receipts } = agent();
  pay.mockImplementation(async function* () {
    yield 'Paying';
    return 'Paid';
  });
  const handler = { handleToolEvent: vi.fn(), handleToolEnd: vi.fn(), awaitHandlers: true };
  expect(await tools[0].invoke(refund(5).args, { callbacks: [handler] })).toBe('Paid');
  await vi.waitFor(() => expect(handler.handleToolEnd).toHaveBeenCalledOnce());
  expect(handler.handleToolEvent.mock.calls[0][0]).toBe('Paying');
  expect(await receipts()).toMatchObject([{ outcome: { summary: 'Paid' } }]);
});

test("a tool's own class, and one that takes a text, are guarded when code invokes them", async () => {
  class Refunds extends StructuredTool {
    name = 'refund';
    description = 'Pay';
    schema = Refund;
    #paid = 0;
    async _call({ amount }) {
      return (this.#paid += amount);
    }
  }
  const { gate } = desk({ overrides: { echo: { effect: 'read' } } });
  const [refunds, echo] = gate.langchain([new Refunds(), tool((text) => text, { name: 'echo' })]);
  expect([await refunds.invoke(refund(5).args), await echo.invoke('Hi')]).toEqual([5, 'Hi']);
  expect(refunds).toBeInstanceOf(Refunds);
  await expect(refunds.invoke(refund(250).args)).rejects.toMatchObject({ code: 'waiting' });
  expect(() => echo.func('Hi')).toThrow(expect.objectContaining({ code: 'tool_not_guarded' }));
});

test.each([
  ["a provider's tool", { type: 'web_search_preview' }],
  ['a runnable', RunnableLambda.from(String).asTool({ name: 'refund', schema: Refund })],
  ['a tool with its own invoke', Object.assign(tool(String, { name: 'a' }), { invoke: String })],
])('%s is refused', (_, other) => {
  const refusal = expect.objectContaining({ code: 'tool_unguardable' });
  expect(() => desk().gate.langchain([other])).toThrow(refusal);
});

describe.each([
  ['a ToolNode', graphOf],
  ['createAgent', langchainAgent],
])('an interrupt in %s', (_, agentOf) => {
  async function paused(tools, steps) {
    const graph = agentOf(tools, steps, { checkpointer: new MemorySaver() });
    const state = await graph.invoke(GO, THREAD);
    const resume = ({ __interrupt__: open }, answer) => {
      const answers = open.map(({ id, value }) => [id, answer(value)]);
      return graph.invoke(new Command({ resume: Object.fromEntries(answers) }), THREAD);
    };
    return { state, resume };
  }

  test('holds the request, and its approval and edit are recorded', async () => {
    const { tools, paid, receipts } = agent({}, prompted);
    const { state, resume } = await paused(tools, [[refund(250)]]);
    expect([state.__interrupt__, paid]).toMatchObject([[{ value: { args: { amount: 250 } } }], []]);
    const done = await resume(state, ({ id }) => ({ id, approved: true, args: refund(120).args }));
    expect(toolMessages(done)[0].content).toMatch(/^Paid 120\n\nAn approver/);
    expect((await receipts())[0].governance.approvers).toMatchObject([{ id: 'support-lead' }]);
  });

  test('gives each call of a step its own answer, and runs none twice', async () => {
    const { tools, paid, runtime } = agent({}, prompted);
    const first = await paused(tools, [[refund(5), refund(250), refund(999), refund(300)]]);
    let { state } = first;
    const answer = ({ id, args }) => ({ id, approved: args.amount < 999, reason: 'Too much' });
    for (let left = 3; left > 0 && state.__interrupt__; left--)
      state = await first.resume(state, answer);
    expect(toolMessages(state).map(({ content }) => content)).toEqual([
      'Paid 5',
      'Paid 250',
      expect.stringMatching(/Too much/),
      'Paid 300',
    ]);
    expect([paid.length, await runtime.waiting()]).toEqual([3, []]);
  });

  test.each([
    ['does not name its request', () => true],
    ["names another session's", (id) => ({ id, approved: true })],
  ])('takes no answer that %s', async (_, answer) => {
    const { tools, paid, gate, runtime } = agent({}, prompted);
    const other = gate.wrap('ship', String, { sessionId: 'other' });
    const { reply } = await other({}).catch((error) => error);
    const { state, resume } = await paused(tools, [[refund(250)]]);
    await resume(state, () => answer(reply.waiting[0].id));
    expect([paid, (await runtime.waiting()).length]).toEqual([[], 2]);
  });

  test("of a tool's own still pauses the graph", async () => {
    const { tools, pay } = agent({}, session, { overrides: { refund: { repeatable: true } } });
    pay.mockImplementation(() => `Told ${interrupt('Sure, after the timeout?')}`);
    const { state, resume } = await paused(tools, [[refund(5)]]);
    expect(toolMessages(await resume(state, () => 'yes'))[0].content).toBe('Told yes');
  });
});
