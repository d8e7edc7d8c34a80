import { TollgateError } from '@tollgate/types';
import { expect, it, vi } from 'vitest';
import { allFrames, call, framesOf, REFUND, service, until } from './service.ts';

const args = { order: '7', amount: 250 };
const authority = { caller: 'runner', tenant: 'acme' };
const refundIn = (runtime, sessionId, more?) =>
  runtime.call({ tool: 'refund', args, sessionId, authority, ...more });

it.each(['@acme:calls', 'made-by-the-program'])(
  'serves %s, which has direct calls and no turn, to the tenant that it records',
  async (sessionId) => {
    const { runtime, as, lead, refunds } = await service([]);
    const [request] = (await refundIn(runtime, sessionId)).waiting;
    const address = `/v1/sessions/${sessionId}`;
    const session = await as('runner').get(address);
    expect(session).toMatchObject({ isOwn: true, title: 'refund', waiting: [{ id: request.id }] });
    expect(session.execution).toBeUndefined();
    for (const stranger of ['only-run', 'outsider'])
      expect((await as(stranger).send(address)).status).toBe(404);
    expect((await as('outsider').post(`/v1/requests/${request.id}/approve`)).status).toBe(404);

    expect((await lead.post(`/v1/requests/${request.id}/approve`)).status).toBe(202);
    await until(async () =>
      expect((await lead.get(`${address}/receipts`)).items).toMatchObject([
        { outcome: { status: 'success' } },
      ]),
    );
    expect(refunds).toEqual([args]);
  },
);

it("goes by a session's record where its name says otherwise", async () => {
  const { runtime, lead, as } = await service([]);
  const foreign = { authority: { caller: 'runner', tenant: 'acme-2' } };
  const { sessionId, waiting } = await refundIn(runtime, '@acme:chat-c', foreign);
  const events = await runtime.events(sessionId);
  const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Hi' }] }];
  const replies = await Promise.all([
    lead.send('/v1/sessions/chat-c'),
    lead.post(`/v1/requests/${waiting[0].id}/approve`),
    as('runner').post('/v1/sessions/chat-c/executions', { text: 'Hi' }),
    as('runner').post('/v1/chat', { id: 'c', messages }),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([404, 404, 404, 404]);
  expect((await lead.get('/v1/requests')).items).toEqual([]);
  expect((await as('runner').get('/v1/sessions')).items).toEqual([]);
  expect(await runtime.events(sessionId)).toEqual(events);
});

it('records the tenant, takes any name, and goes on with a session that records none', async () => {
  const { runtime, lead } = await service(() => 'Done.');
  const { sessionId } = await lead.run(
    'completed',
    { text: 'Go' },
    '/v1/sessions/child-care/executions',
  );
  expect(await runtime.session(sessionId)).toMatchObject({ kind: 'agent', tenant: 'acme' });
  await runtime.run({ sessionId: '@acme:mine', text: 'Go', authority: { caller: 'lead' } });
  await lead.run('completed', { text: 'More' }, '/v1/sessions/mine/executions');
});

it("refuses an execution in a subagent's session, and begins none of that name", async () => {
  const policy = [{ tool: 'delegate', decision: 'allow' }];
  const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), REFUND];
  const { as } = await service(script, {
    runtime: { agents: { clerk: { description: 'Pays' } }, policy },
  });
  const [childId] = (await as('runner').run('waiting')).waiting[0].id.split('.');
  const refusal = await as('runner').post(`/v1/sessions/${childId}/executions`, { text: 'More' });
  expect(refusal).toMatchObject({ status: 409, code: 'session_is_child' });
  expect((await as('runner').get('/v1/sessions')).items).toHaveLength(1);
});

async function framesUntil(response, isLast) {
  const frames = [];
  for await (const frame of framesOf(response)) if (frames.push(frame) && isLast(frame)) break;
  return frames;
}

it('streams the account of a call to those who ask, from wherever they resume', async () => {
  const { runtime, as, lead } = await service([REFUND, 'Done.']);
  const { id, sessionId, waiting } = await as('runner').run('waiting');
  const after = (await runtime.events(sessionId)).length;
  await lead.post(`/v1/requests/${waiting[0].id}/approve`);
  await lead.reach(id, 'completed');
  async function accounts(query) {
    const headers = { 'last-event-id': String(after) };
    const response = await lead.open(`/v1/sessions/${sessionId}/events${query}`, { headers });
    const frames = await framesUntil(response, ({ event }) => event.type === 'run_ended');
    return frames.filter(({ name }) => name === 'call').map(({ event }) => event);
  }
  expect(await accounts('')).toEqual([]);
  expect(await accounts('?calls=true')).toMatchObject([
    { status: 'pending', args, approved: { id: waiting[0].id } },
    { status: 'running', governance: { answers: [{ by: { id: 'lead' }, hadEffect: true }] } },
    { status: 'success', outcome: { output: 'Refunded 250' } },
  ]);
});

it('leaves a direct call out of the stream of an execution that it falls within', async () => {
  const { runtime, as, lead } = await service([REFUND, 'Done.']);
  const { id, sessionId, waiting } = await as('runner').run('waiting');
  const { callId } = await refundIn(runtime, sessionId, { args: { order: '8', amount: 1 } });
  await lead.post(`/v1/requests/${waiting[0].id}/deny`);
  const text = JSON.stringify(await allFrames(await lead.open(`/v1/executions/${id}/events`)));
  expect([waiting[0].callId, callId].map((one) => text.includes(one))).toEqual([true, false]);
});

it.each([
  ['attribute_conflict', 409],
  ['call_conflict', 409],
  ['session_reserved', 409],
  ['turn_not_found', 404],
])('answers %s with %i', async (code, status) => {
  const { runtime, lead } = await service([]);
  vi.spyOn(runtime, 'submit').mockRejectedValue(new TollgateError(code, 'Refused.'));
  expect(await lead.post('/v1/executions', { text: 'Go' })).toMatchObject({ status, code });
});
