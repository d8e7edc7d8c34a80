import { describe, expect, it } from 'vitest';
import { wireOf } from './fake-server.js';
import { call, connect, fake, fakeHttp, namesOf, resultsOf, tool } from './fixtures.ts';

const ORDER = { id: '#1790000000000000123', amount: '#98765432109876.54', note: 'é 1, 2' };
const taking = (name, value) =>
  tool(name, { inputSchema: { type: 'object', properties: { value } } });

const TOOLS = [
  tool('order', { does: { content: [], structuredContent: ORDER } }),
  taking('enum', { enum: [1, ORDER.id] }),
  taking('const', { const: ORDER.amount }),
  taking('default', { type: 'integer', default: ORDER.id, maximum: '#9223372036854775807' }),
  taking('bound', { type: 'number', minimum: '#0.10000000000000001', maximum: ORDER.amount }),
];

/** Answers for `order` with a JSON body, a byte at a time. */
function intercept({ id, params }, response) {
  if (params?.name !== 'order') return false;
  response.writeHead(200, { 'content-type': 'application/json' });
  const body = Buffer.from(wireOf({ jsonrpc: '2.0', id, result: TOOLS[0].does }));
  for (const byte of body) response.write(Buffer.of(byte));
  return response.end();
}

describe.each([
  ['stdio', () => fake(TOOLS)],
  ['an event stream', () => fakeHttp(TOOLS)],
  ['a JSON body', () => fakeHttp(TOOLS, { intercept })],
])('long numbers over %s', (_name, start) => {
  async function connected() {
    const { url, stdio, received } = await start();
    return { connection: await connect({ shop: url ? { url } : stdio }), received };
  }

  it('reach the model as the server wrote them', async () => {
    const [{ text }] = await resultsOf((await connected()).connection, call('shop__order'));
    expect(text).toContain('{"id":1790000000000000123,"amount":98765432109876.54,"note":"é 1, 2"}');
  });

  it('are not offered as a rounded choice', async () => {
    const { connection } = await connected();
    expect(namesOf(connection)).toEqual(['shop__order', 'shop__default', 'shop__bound']);
    expect(connection.problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/"enum".*1790000000000000123.*give it as text/),
      expect.stringMatching(/"const".*98765432109876.54.*give it as text/),
    ]);
  });

  it('are not sent back rounded, from a default or a bound', async () => {
    const { connection, received } = await connected();
    const [id, amount] = await resultsOf(
      connection,
      call('shop__default', { value: Number('1790000000000000123') }),
      call('shop__bound', { value: 98765432109876.55 }),
      call('shop__default', { value: 7 }),
      call('shop__bound', { value: 0.1 }),
    );
    expect(received('tools/call').map(({ params }) => params.arguments.value)).toEqual([7, 0.1]);
    expect(id.text).toContain('1790000000000000123');
    expect(amount.text).toContain('98765432109876.54');
  });
});
