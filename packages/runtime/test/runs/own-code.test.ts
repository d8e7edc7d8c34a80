import { createRuntime, memoryJournal, toolResult } from '@tollgate/runtime';
import { describe, expect, test } from 'vitest';
import { pay, refundAgent } from './fixtures.ts';

const REQUEST = { sessionId: 's', text: 'Go' };

describe("a slip in an application's code leaves the session readable", () => {
  test.each([
    { usage: undefined },
    { usage: { inputTokens: NaN, outputTokens: 1 } },
    { finishReason: 'end_turn' },
    { origin: undefined },
  ])('a model that answers with %o', async (slip) => {
    const response = {
      origin: 'own',
      model: 'own',
      parts: [{ type: 'text', text: 'Done.' }],
      finishReason: 'stop',
      usage: { inputTokens: 1, outputTokens: 1 },
    };
    const responses = [{ ...response, ...slip }, response];
    const model = { name: 'own', generate: async () => responses.shift() };
    const runtime = createRuntime({ model });
    expect((await runtime.run(REQUEST)).failure).toMatchObject({
      class: 'model_response_invalid',
      message: expect.stringContaining(`response.${Object.keys(slip)[0]}`),
    });
    expect((await runtime.resume('s')).finalOutput).toBe('Done.');
  });

  test.each(['completed', { status: 'done' }, { status: 'failed', failure: new Error('No.') }])(
    'a flow that ends with %o',
    async (ending) => {
      const run = (context) => context.respond({ text: 'Done.' }).then(() => context.end(ending));
      const { runtime } = refundAgent([], { flow: { run } });
      expect((await runtime.run(REQUEST)).failure.class).toBe('flow_invalid');
      expect((await runtime.verify('s')).ok).toBe(true);
    },
  );

  test.each([{ data: 1 }, { topic: 7, data: 1 }, { topic: 'a' }])('the note %o', async (note) => {
    const { runtime } = refundAgent(['Done.']);
    await runtime.run(REQUEST);
    await expect(runtime.note('s', () => note)).rejects.toMatchObject({ code: 'note_invalid' });
    expect((await runtime.verify('s')).ok).toBe(true);
  });

  test.each(['invoice-7', { invoice: 7 }])('the lone artifact %o', async (artifacts) => {
    const execute = () => toolResult('Paid.', { artifacts });
    const { runtime } = refundAgent([pay(20), 'Done.'], { tool: { execute } });
    await runtime.run(REQUEST);
    expect(await runtime.receipts('s')).toMatchObject([{ artifacts: [artifacts] }]);
  });
});

test('a port that was not awaited is refused at start-up', () => {
  expect(() => createRuntime({ journal: Promise.resolve(memoryJournal()) })).toThrow(
    'journal: is a promise',
  );
});

test.for([
  ['newId', () => 7],
  ['now', () => new Date()],
])('a faulty %s is refused before anything is signed', async ([name, provide]) => {
  const journal = memoryJournal();
  await expect(
    refundAgent([], { journal, [name]: provide }).runtime.run(REQUEST),
  ).rejects.toMatchObject({ code: 'options_invalid', message: expect.stringContaining(name) });
  expect(await createRuntime({ journal }).sessions()).toEqual([]);
});

test('a policy may be a function that has a version', async () => {
  const policy = Object.assign(({ args }) => (args.amount > 10 ? 'deny' : 'allow'), {
    version: '1',
  });
  const { runtime, ledger } = refundAgent([pay(20), pay(5), 'Done.'], { policy });
  await runtime.run(REQUEST);
  expect(ledger).toEqual([5]);
});
