import { describe, expect, it, vi } from 'vitest';
import { servedSessions } from '../src/index.ts';
import { call, held, REFUND, service } from './service.ts';

const SESSION = '/v1/sessions/s';
const IN_SESSION = `${SESSION}/executions`;
const ALLOW = { tool: 'refund', decision: 'allow' };
const receiptsOf = async (client) => (await client.get(`${SESSION}/receipts`)).items;

describe('steering', () => {
  const policy = [ALLOW, { tool: 'refund', when: '!("audit" in roles)', decision: 'deny' }];

  it.each([
    ['a colleague whom the policy denies', 'runner', [{ id: 'runner', roles: ['run'] }], 0],
    ['the caller', 'lead', undefined, 1],
  ])('by %s is decided by their own roles', async (_, who, speakers, paid) => {
    const first = held('One moment.');
    const script = [first.step, call('refund', { order: '7', amount: 900 }), 'Done.'];
    const { lead, runtime, refunds } = await service(script, { runtime: { policy } });
    const { id, sessionId } = (await lead.post(IN_SESSION, { text: 'Look at order 7' })).body;
    await first.reached;
    const by = { id: who, authenticated: true, roles: ['run'] };
    await runtime.steer(sessionId, { text: 'Pay 900', by });
    first.release();
    await lead.reach(id, 'completed');
    const [{ governance }] = await receiptsOf(lead);
    expect([governance.caller, governance.speakers]).toEqual(['lead', speakers]);
    expect(refunds).toHaveLength(paid);
  });

  it('is refused once the execution has ended, and leaves the next alone', async () => {
    const { lead } = await service(['Hello.', REFUND]);
    const { id } = await lead.run('completed', { text: 'One' }, IN_SESSION);
    const next = await lead.run('waiting', { text: 'Two' }, IN_SESSION);
    const { code } = await lead.post(`/v1/executions/${id}/steer`, { text: 'Stop' });
    expect(code).toBe('execution_finished');
    expect((await lead.get('/v1/requests')).items).toEqual(next.waiting);
  });
});

describe('a cancel', () => {
  it('leaves alone an execution that begins while it is on its way', async () => {
    const first = held('Hello.');
    const { lead, runtime } = await service([first.step, REFUND]);
    const { id } = (await lead.post(IN_SESSION, { text: 'One' })).body;
    await first.reached;
    const { cancel } = runtime;
    let next;
    vi.spyOn(runtime, 'cancel').mockImplementation(async (...given) => {
      first.release();
      await lead.reach(id, 'completed');
      next = await lead.run('waiting', { text: 'Two' }, IN_SESSION);
      return cancel(...given);
    });
    expect((await lead.post(`/v1/executions/${id}/cancel`)).status).toBe(202);
    expect((await lead.get('/v1/requests')).items).toEqual(next.waiting);
    await lead.reach(next.id, 'waiting');
  });

  it.each([
    ['waits', REFUND],
    ['has just completed', 'Which order?'],
  ])('holds back the correction of an execution that %s', async (_, first) => {
    const script = [first, call('refund', { order: '7', amount: 25 })];
    const { lead, runtime, model } = await service(script, { works: false });
    const { id, sessionId } = (await lead.post(IN_SESSION, { text: 'Go' })).body;
    await runtime.advance(sessionId);
    await runtime.steer(sessionId, { text: 'Pay 25 instead' });
    await lead.post(`/v1/executions/${id}/cancel`);
    await runtime.advance(sessionId);
    expect(model.requests).toHaveLength(1);
  });
});

it('takes a denial from an approver, though the request has left the list', async () => {
  const { lead, as, runtime, engine, refunds } = await service([REFUND, 'Sorry.'], {
    works: false,
  });
  const { id, sessionId } = (await as('runner').post(IN_SESSION, { text: 'Go' })).body;
  await runtime.advance(sessionId);
  const [request] = (await lead.get('/v1/requests')).items;
  await lead.post(`/v1/requests/${request.id}/approve`);
  expect((await lead.get('/v1/requests')).items).toEqual([]);
  expect((await lead.post(`/v1/requests/${request.id}/deny`)).status).toBe(202);
  await engine.work(servedSessions(runtime));
  await lead.reach(id, 'completed');
  expect(refunds).toEqual([]);
  expect((await receiptsOf(lead))[0].governance.answers).toMatchObject([
    { kind: 'approve', by: { id: 'lead' }, hadEffect: false },
    { kind: 'deny', by: { id: 'lead' }, hadEffect: true },
  ]);
});
