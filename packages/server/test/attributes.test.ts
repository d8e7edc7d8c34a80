import { expect, it } from 'vitest';
import { call, failing, REFUND, service, until } from './service.ts';
import { receivedWebhook } from './webhook.ts';

const attributes = { customer: 'c-88', orders: 3, vip: false };
const IN_SESSION = '/v1/sessions/s/executions';

it('are on requests, receipts and the session, and rules see them', async () => {
  const when = "attributes.customer == 'c-88'";
  const policy = [{ name: 'watched', tool: 'refund', when, decision: 'ask' }];
  const { as, lead } = await service([REFUND, 'Done.'], { runtime: { policy } });
  const { id, sessionId, waiting } = await as('runner').run('waiting', { text: 'Go', attributes });
  expect(waiting).toMatchObject([{ attributes, rules: ['watched'] }]);
  expect((await lead.get('/v1/requests')).items).toMatchObject([{ attributes }]);
  await lead.post(`/v1/requests/${waiting[0].id}/approve`);
  await lead.reach(id, 'completed');
  expect((await lead.get(`/v1/sessions/${sessionId}/receipts`)).items).toMatchObject([
    { attributes },
  ]);
  expect((await lead.get(`/v1/sessions/${sessionId}`)).attributes).toEqual(attributes);
});

it('can be added to, and a change is a conflict that records nothing', async () => {
  const { lead, runtime } = await service(['One.', 'Two.']);
  const { sessionId } = await lead.run('completed', { text: 'Go', attributes }, IN_SESSION);
  const events = await runtime.events(sessionId);
  const changed = { text: 'Again', attributes: { plan: 'pro', orders: '3' } };
  expect(await lead.post(IN_SESSION, changed)).toMatchObject({
    status: 409,
    code: 'attribute_conflict',
  });
  expect(await runtime.events(sessionId)).toEqual(events);
  await lead.run(
    'completed',
    { text: 'Again', attributes: { plan: 'pro', orders: 3 } },
    IN_SESSION,
  );
  expect((await lead.get('/v1/sessions/s')).attributes).toEqual({ ...attributes, plan: 'pro' });
});

it('are taken up to the limits that the OpenAPI document states, and no further', async () => {
  const { lead, runtime } = await service([], { works: false });
  const { paths } = await lead.get('/openapi.json');
  const { schema } = paths['/v1/executions'].post.requestBody.content['application/json'];
  const { maxProperties, propertyNames, additionalProperties } = schema.properties.attributes;
  const keys = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`k${at}`, 1]));
  const text = (length) => ({ note: 'x'.repeat(length) });
  const post = (given) => lead.post('/v1/executions', { text: 'Go', attributes: given });
  const { maxLength } = additionalProperties;
  for (const given of [
    keys(maxProperties + 1),
    text(maxLength + 1),
    { a: {} },
    { a: null },
    [],
    'a',
    null,
  ]) {
    const refusal = await post(given);
    expect(refusal).toMatchObject({ status: 400, code: 'request_invalid' });
    expect(refusal.body.error.message).toContain('attributes');
  }
  expect(await runtime.sessions()).toEqual([]);
  for (const given of [keys(maxProperties), text(maxLength)])
    expect((await post(given)).status).toBe(202);
  for (const key of ['a.B-c_1', 'k'.repeat(64), 'k'.repeat(65), '1st', 'a b', '']) {
    const isStated = new RegExp(propertyNames.pattern).test(key);
    expect((await post({ [key]: 1 })).status, key).toBe(isStated ? 202 : 400);
  }
});

function chat(client, id, header, more?) {
  const messages = [{ id, role: 'user', parts: [{ type: 'text', text: 'Pay' }] }];
  const headers = header && { 'tollgate-attributes': header };
  return client.send('/v1/chat', { body: { id: 'c', messages, ...more }, headers });
}

it("come to a chat in the application's header, and never from its user's body", async () => {
  const { lead, runtime } = await service(['Hello.']);
  const fromUser = await chat(lead, 'm', undefined, { attributes: { vip: true } });
  expect([fromUser.status, fromUser.body.error.message]).toEqual([
    400,
    expect.stringContaining('Tollgate-Attributes'),
  ]);
  for (const header of ['vip=true', '[]', '{"a":{}}', '{"id":12345678901234567890}', '{"a":"é"}'])
    expect(await chat(lead, 'm', header), header).toMatchObject({
      status: 400,
      code: 'request_invalid',
    });
  expect(await runtime.sessions()).toEqual([]);
  await chat(lead, 'm', '{"name":"Ren\\u00e9"}');
  expect((await lead.get('/v1/sessions/chat-c')).attributes).toEqual({ name: 'René' });
});

it('keep another customer from steering a chat, or answering in it', async () => {
  const policy = [{ tool: 'refund', decision: 'ask', selfApproval: true }];
  const { lead, runtime } = await service([REFUND], { runtime: { policy } });
  await chat(lead, 'm', JSON.stringify(attributes));
  const { sessionId, execution, waiting } = await lead.get('/v1/sessions/chat-c');
  const events = await runtime.events(sessionId);
  const approval = { id: waiting[0].id, approved: true };
  const parts = [{ type: 'dynamic-tool', state: 'approval-responded', approval }];
  const metadata = { executionId: execution.id, sequence: 0 };
  for (const more of [{}, { messages: [{ id: 'a', role: 'assistant', parts, metadata }] }]) {
    const refusal = await chat(lead, 'next', '{"customer":"c-99"}', more);
    expect(refusal).toMatchObject({ status: 409, code: 'attribute_conflict' });
  }
  expect(await runtime.events(sessionId)).toEqual(events);
});

it("are not sent to a chat's user", async () => {
  const tools = [failing({ timeoutMs: 10, execute: () => new Promise(() => {}) })];
  const runtime = { tools, policy: [{ tool: 'pay', decision: 'allow' }] };
  const { lead } = await service([call('pay', {})], { runtime });
  const { body } = await chat(lead, 'm', JSON.stringify(attributes));
  expect(body).toContain('data-request');
  expect(body).not.toContain('c-88');
});

it('are posted to the webhook', async () => {
  const { lead, runtime } = await service([REFUND]);
  const posts = await receivedWebhook(runtime);
  await lead.run('waiting', { text: 'Go', attributes });
  await until(() => expect(posts).toMatchObject([{ data: { tenant: 'acme', attributes } }]));
});
