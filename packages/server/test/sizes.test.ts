import { expect, it } from 'vitest';
import { service } from './service.ts';

const many = (count, item = {}) => Array(count).fill(item);
const keys = (count) => Object.fromEntries(many(count).map((item, index) => [`k${index}`, item]));
const START = '/v1/executions';

it('refuses a request past a limit, and names the field and the limit', async () => {
  const { lead } = await service([]);
  const order = (more) => ({ text: 'Go', ...more });
  const chat = (messages) => ({ id: 'chat', messages });
  const deep = `{"text":"Go","output":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  for (const [path, body, limit] of [
    [
      START,
      order({ context: many(1_300_000) }),
      'context: a body must hold at most 250,000 values',
    ],
    [START, deep, 'output: a body must be at most 128 levels deep'],
    [START, order({ context: many(10_001) }), 'context: must have at most 10,000 items'],
    [START, order({ quotes: many(101) }), 'quotes: must have at most 100 items'],
    [START, order({ attachments: many(9) }), 'attachments: must have at most 8 items'],
    [
      START,
      order({ orchestration: { mayDelegate: true, agents: many(1001) } }),
      'orchestration.agents: must have at most 1,000 items',
    ],
    [
      START,
      order({ output: { properties: keys(5000) } }),
      'output: must have at most 5,000 subschemas',
    ],
    [
      '/v1/chat',
      chat([{ id: 'm', role: 'user', parts: many(10_001) }]),
      'messages[0].parts: must have at most 10,000 items',
    ],
    [
      '/v1/automations/job/runs',
      { attachments: keys(1001) },
      'attachments: must have at most 1,000 keys',
    ],
  ]) {
    const { status, body: reply } = await lead.post(path, body);
    expect([status, reply.error.message]).toEqual([400, `${limit}.`]);
  }
});

it('does not count brackets and commas inside text', async () => {
  const { lead } = await service(['Done']);
  const text = `\\"${'[{,'.repeat(300_000)}\\`;
  expect((await lead.post(START, { text, quotes: [{ text: '[['.repeat(100) }] })).status).toBe(202);
});

it('takes an output schema that uses one large record many times', async () => {
  const { lead } = await service(['{"k1":{"k2":3}}', '{"k1":{"k2":"three"}}']);
  const each = (schema) => Object.fromEntries(Object.keys(keys(600)).map((key) => [key, schema]));
  const output = {
    $defs: { record: { properties: each({ type: 'string' }) } },
    properties: each({ $ref: '#/$defs/record' }),
  };
  const execution = await lead.run('completed', { text: 'Go', output });
  expect(execution.output).toEqual({ k1: { k2: 'three' } });
});

it('still describes its lists in the OpenAPI document, with their limits', async () => {
  const { paths } = await (await service([])).lead.get('/openapi.json');
  const { schema } = paths['/v1/chat'].post.requestBody.content['application/json'];
  const message = schema.properties.messages.items;
  expect(message.required).toContain('parts');
  expect(message.properties.parts).toMatchObject({ type: 'array', maxItems: 10_000 });
});
