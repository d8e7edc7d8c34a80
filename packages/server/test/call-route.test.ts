import { defineTool } from '@tollgate/runtime';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { mounted } from './mount.ts';
import { held, service, until } from './service.ts';

const REFUND = { tool: 'refund', args: { order: '7', amount: 250 } };
const ALLOW = { model: undefined, defaultDecision: 'allow' };
const PLACES = [
  ['on its own', undefined],
  ['mounted', mounted],
];
const firstRequest = (client) =>
  until(
    async () => (await client.get('/v1/requests')).items[0] ?? Promise.reject(new Error('None')),
  );

describe('POST /v1/calls, on a server with no model', () => {
  test('waits for a person in the same inbox, pays once, and has a receipt', async () => {
    const { as, refunds } = await service([], { runtime: { model: undefined } });
    const call = { ...REFUND, attributes: { customer: 'c_42' } };
    const first = await as('runner').post('/v1/calls', call);
    expect(first).toMatchObject({ status: 200, body: { status: 'waiting', joined: false } });
    const request = await firstRequest(as('lead'));
    expect(request).toMatchObject({ caller: 'runner', attributes: { customer: 'c_42' } });
    expect(first.body.message).toContain(request.id);
    expect((await as('outsider').get('/v1/requests')).items).toEqual([]);

    await as('lead').post(`/v1/requests/${request.id}/approve`);
    await until(() => expect(refunds).toHaveLength(1));
    const { body } = await as('runner').post('/v1/calls', call);
    expect(body).toMatchObject({ status: 'success', output: 'Refunded 250', joined: true });
    const receipts = await as('lead').get(`/v1/sessions/${body.sessionId}/receipts`);
    expect(receipts.items).toMatchObject([{ id: body.callId, outcome: { status: 'success' } }]);
    expect((await as('runner').get('/v1/sessions')).items).toHaveLength(1);
    expect(refunds).toHaveLength(1);
  });

  test('is held for waitMs', async () => {
    const { as } = await service([]);
    const holding = as('runner').post('/v1/calls', { ...REFUND, waitMs: 100_000 });
    await as('lead').post(`/v1/requests/${(await firstRequest(as('lead'))).id}/approve`);
    expect((await holding).body.status).toBe('success');
  });

  test.each(PLACES)(
    'asks about a repeat, unless a new key says that it is meant, %s',
    async (_, start) => {
      const { as, refunds } = await service([], { runtime: ALLOW, start });
      const send = async (key, call = REFUND) => as('runner').post('/v1/calls', call, key);
      expect((await send()).body.status).toBe('success');
      expect((await send()).body.waiting).toMatchObject([{ rules: ['repeat'] }]);
      const keyed = [await send('a'), await send('a')].map(({ body }) => [
        body.status,
        body.joined,
      ]);
      expect(keyed).toEqual([
        ['success', false],
        ['success', true],
      ]);
      const other = { ...REFUND, args: { order: '8', amount: 1 } };
      expect(await send('a', other)).toMatchObject({ status: 409, code: 'call_conflict' });
      expect(refunds).toHaveLength(2);
    },
  );

  test.each(PLACES)('gives a result again to a client that hung up, %s', async (_, start) => {
    const [{ step, reached, release }, hangUp] = [held('Shipped'), new AbortController()];
    let runs = 0;
    const execute = () => (runs++, step());
    const ship = defineTool({
      name: 'ship',
      description: '',
      input: z.object({}),
      effect: 'external',
      execute,
    });
    const { as, runtime } = await service([], { runtime: { ...ALLOW, tools: [ship] }, start });
    const body = { tool: 'ship', sessionId: 'ticket' };
    const lost = as('runner').open('/v1/calls', { body, signal: hangUp.signal });
    await reached;
    hangUp.abort();
    await expect(lost).rejects.toThrow();
    await as('runner').get('/v1/me');
    release();
    await until(async () => expect(await runtime.sessions()).toMatchObject([{ status: 'idle' }]));
    expect((await as('runner').post('/v1/calls', body)).body.output).toBe('Shipped');
    expect(runs).toBe(1);
  });

  test("keeps to its caller's role, tenant and sessions", async () => {
    const { as, refunds } = await service([], { runtime: ALLOW });
    const inSession = (sessionId) => ({ ...REFUND, sessionId });
    expect((await as('runner').post('/v1/calls', inSession('t'))).body.sessionId).toBe('@acme:t');
    expect((await as('only-approve').post('/v1/calls', REFUND)).status).toBe(403);
    expect((await as('only-run').post('/v1/calls', inSession('t'))).status).toBe(404);
    expect((await as('outsider').post('/v1/calls', inSession('@acme:t'))).status).toBe(404);
    expect(refunds).toHaveLength(1);
  });

  test('shows no preview to a caller who may only run', async () => {
    const preview = () => 'what is there now';
    const tool = defineTool({
      name: 'set',
      description: '',
      input: z.object({}),
      effect: 'external',
      execute() {},
      preview,
    });
    const { as } = await service([], { runtime: { tools: [tool] } });
    const shownTo = async (caller) =>
      JSON.stringify((await as(caller).post('/v1/calls', { tool: 'set' })).body);
    expect(await shownTo('lead')).toContain('what is there now');
    expect(await shownTo('runner')).not.toContain('what is there now');
  });

  test.each([
    [{ tool: 'nope' }, 200, 'tool_not_found'],
    [{ tool: 'refund', args: { order: 7 } }, 200, 'schema_validation_failed'],
    [{ tool: { entry: {}, handler: {} } }, 400, 'request_invalid'],
    [{ ...REFUND, waitMs: 100_001 }, 400, 'request_invalid'],
    [{ ...REFUND, authority: { caller: 'lead' } }, 400, 'request_invalid'],
    ['{"tool":"refund","args":{"order":"7","amount":98765432109876.54}}', 400, 'request_invalid'],
  ])('does not act on %j', async (body, status, code) => {
    const { as, refunds } = await service([], { runtime: ALLOW });
    const response = await as('runner').post('/v1/calls', body);
    expect([response.status, response.code ?? response.body.code]).toEqual([status, code]);
    expect(refunds).toEqual([]);
  });

  test('counts a held call as a run', async () => {
    const { as } = await service([], { limits: { maxConcurrentRuns: 1 } });
    const holding = as('runner').post('/v1/calls', { ...REFUND, waitMs: 100_000 });
    const { id } = await firstRequest(as('lead'));
    expect((await as('runner').post('/v1/calls', REFUND)).code).toBe('too_many_runs');
    await as('lead').post(`/v1/requests/${id}/deny`);
    expect((await holding).body.code).toBe('approval_denied');
  });
});

test('GET /v1/tools lists the tools that could be granted, with their schemas', async () => {
  const wipe = defineTool({
    name: 'wipe',
    description: '',
    input: z.object({}),
    effect: 'external',
    execute() {},
  });
  const policy = [{ tool: 'wipe', decision: 'deny' }];
  const { as } = await service([], { runtime: { tools: [wipe], policy } });
  expect((await as('runner').get('/v1/tools')).items).toMatchObject([
    { name: 'refund', effect: 'external', inputSchema: { required: ['order', 'amount'] } },
  ]);
});
