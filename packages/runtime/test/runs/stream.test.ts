import { createRuntime } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { ofType, pay, refundAgent, typesOf } from './fixtures.ts';

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const textIn = (items) =>
  items
    .filter(ofType('text_delta'))
    .map(({ text }) => text)
    .join('');

test('a stream yields deltas among the durable events, in order, and stores no delta', async () => {
  const { runtime } = refundAgent([pay(20), { reasoning: 'Fine.', text: 'All done here.' }]);
  const stream = runtime.stream({ sessionId: 's', text: 'Go' });
  const items = await collect(stream);
  expect(textIn(items)).toBe('All done here.');
  expect([...new Set(typesOf(items))].slice(-4)).toEqual([
    'call_finished',
    'reasoning_delta',
    'text_delta',
    'run_ended',
  ]);
  expect(items.filter(({ id }) => id)).toEqual((await stream.result).events);
  expect(await runtime.events('s')).toEqual((await stream.result).events);
});

/** What is streamed when a model says these deltas, in a runtime that knows the secret. */
async function streamed(secret, deltas) {
  const model = {
    name: 'scripted',
    async generate(_operation, _request, onDelta) {
      for (const delta of deltas) onDelta(delta);
      const usage = { inputTokens: 1, outputTokens: 1 };
      const parts = [{ type: 'text', text: 'Done.' }];
      return { model: 'scripted', origin: 'scripted', parts, finishReason: 'stop', usage };
    },
  };
  const items = await collect(createRuntime({ model, secrets: [secret] }).stream({ text: 'Go' }));
  return items.filter(({ id }) => !id);
}

const SECRET = 'made up/"sé&cret"+9';
const textDelta = (text) => ({ type: 'text_delta', text });

test.each([
  ['as it is', SECRET, SECRET],
  ['in a URL', SECRET, encodeURIComponent(SECRET)],
  ['in a URL in a URL', SECRET, encodeURIComponent(encodeURIComponent(SECRET))],
  ['in JSON', SECRET, JSON.stringify(SECRET).slice(1, -1).replace('é', '\\u00e9')],
  ['of great length', ...Array(2).fill(Array.from({ length: 220 }, (_, n) => n).join('-'))],
])('a known secret %s is not streamed, wherever the deltas cut it', async (_, secret, written) => {
  for (const size of [1, 2, 3, 7, 1000]) {
    const pieces = `It is ${written}, or ${written}`.match(new RegExp(`.{1,${size}}`, 'g'));
    const text = textIn(await streamed(secret, pieces.map(textDelta)));
    expect(text.replace(/(\[redacted])+/g, '#')).toBe('It is #, or #');
  }
});

test('deltas that only begin like a secret come as they were, unless the response starts again', async () => {
  const reset = { type: 'response_reset' };
  const kept = [
    { type: 'reasoning_delta', text: 'I made' },
    ...['made', ' it', ' m'].map(textDelta),
  ];
  expect(await streamed(SECRET, [textDelta('made up/'), reset, ...kept])).toEqual([reset, ...kept]);
});

test('a stream with only a session id is a resume', async () => {
  const { runtime } = refundAgent([pay(250), 'Done.']);
  const { sessionId, waiting } = await runtime.run({ text: 'Go' });
  await runtime.approve(waiting[0].id, { by: 'lead' });
  expect(textIn(await collect(runtime.stream({ sessionId })))).toBe('Done.');
});

test('a run finishes whether its stream is read or left', async () => {
  const { runtime } = refundAgent(() => 'Done.');
  const left = runtime.stream({ text: 'Go' });
  for await (const item of left) if (item) break;
  expect((await left.result).status).toBe('completed');
  expect((await runtime.stream({ text: 'Go' }).result).status).toBe('completed');
});

test('a run that cannot begin throws from the loop and from the result', async () => {
  const stream = refundAgent([]).runtime.stream({ sessionId: 'nobody' });
  await expect(collect(stream)).rejects.toMatchObject({ code: 'session_not_found' });
  await expect(stream.result).rejects.toMatchObject({ code: 'session_not_found' });
});

test('a reader who lags gets all the text, in a bounded number of pieces', async () => {
  const model = {
    name: 'chatty',
    async generate(_operation, _request, onDelta) {
      for (let index = 0; index < 50_000; index++) onDelta({ type: 'text_delta', text: 'x' });
      const usage = { inputTokens: 0, outputTokens: 0 };
      return {
        model: 'chatty',
        origin: 'chatty',
        parts: [{ type: 'text', text: 'x' }],
        finishReason: 'stop',
        usage,
      };
    },
  };
  const stream = createRuntime({ model }).stream({ text: 'Go' });
  await stream.result;
  const items = await collect(stream);
  expect(textIn(items)).toHaveLength(50_000);
  expect(items.length).toBeLessThan(5000);
});
