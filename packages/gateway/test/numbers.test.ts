import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { serve } from './faulty-proxy.ts';
import { execute, testGateway } from './harness.ts';
import { refusal, wireTo } from './wire.ts';

const ARGS = '{"id":1790000000000000123,"amount":98765432109876.54}';

async function relaying() {
  const bodies = [];
  const provider = await serve(async (request, response) => {
    bodies.push(await text(request));
    const call = `{"id":"a","function":{"name":"refund","arguments":${ARGS}}}`;
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: {"choices":[{"delta":{"tool_calls":[${call}]},"finish_reason":"stop"}]}\n\n`);
  });
  const change = ({ models }) => Object.assign(models.fast, { baseUrl: provider.url });
  return { ...(await testGateway({ change })), bodies };
}

test("long numbers in a model's request reach the provider as they were written", async () => {
  const { url, bodies } = await relaying();
  const { use } = await wireTo(url).lease();
  await use('chat', `{"model":"fast","stream":true,"messages":[${ARGS}],"seed":9007199254740993}`);
  expect(bodies[0]).toContain(`"messages":[${ARGS}],"seed":9007199254740993`);
});

test("long numbers in a model's arguments come back as they were written", async () => {
  const { model, operation } = await execute((await relaying()).factory());
  const request = { instructions: '', messages: [{ role: 'user', text: 'Hi' }], tools: [] };
  const { parts } = await model.generate(operation(), request, () => {});
  expect(parts[0].arguments).toBe(ARGS);
});

test('a body that would be stored with a rounded number is refused', async () => {
  const { use } = await wireTo((await testGateway()).url).lease();
  const reply = await use('appendMessages', `{"conversationId":"first","messages":[${ARGS}]}`);
  expect(reply).toEqual(refusal(400, 'INVALID_REQUEST'));
  expect(reply.body.error.message).toMatch(/1790000000000000123.*give it as text/);
});
