import { verifyExport } from '@tollgate/runtime';
import { describe, expect, it } from 'vitest';
import { call, REFUND, service } from './service.ts';

async function everyPage(client, path) {
  const pages = [await client.get(path)];
  while (pages.at(-1).next) pages.push(await client.get(`${path}&after=${pages.at(-1).next}`));
  return pages.map(({ items }) => items);
}

describe('answering', () => {
  it('records the authenticated approver and their edit, in a receipt that verifies offline', async () => {
    const { ada, as, refunds } = await service([REFUND, 'Done.']);
    const { id, sessionId } = await ada.run('waiting');
    const [request] = (await as('fay').get('/v1/requests')).items;
    const approve = (body) => as('fay').post(`/v1/requests/${request.id}/approve`, body);
    expect((await approve({ by: 'the-boss' })).status).toBe(400);
    expect((await approve({ args: { order: 7 } })).code).toBe('arguments_invalid');
    expect((await approve({ args: { order: '7', amount: 25 } })).status).toBe(202);
    await ada.reach(id, 'completed');
    expect((await approve({})).status).toBe(409);
    expect(refunds).toEqual([{ order: '7', amount: 25 }]);

    const session = `/v1/sessions/${sessionId}`;
    const [{ governance }] = (await ada.get(`${session}/receipts`)).items;
    expect(governance.approvers).toEqual([
      { id: 'fay', authenticated: true, roles: ['approve', 'finance'] },
    ]);
    const verification = await ada.get(`${session}/verify`);
    expect(verification.ok).toBe(true);
    expect(
      await verifyExport(await ada.get(`${session}/export`), await ada.get('/v1/keys')),
    ).toEqual(verification);
    const { sequence, hash } = verification.head;
    expect((await ada.get(`${session}/verify?sequence=${sequence + 1}&hash=${hash}`)).ok).toBe(
      false,
    );
  });

  it('gives receipts and requests exactly as the runtime has them', async () => {
    const { ada, runtime } = await service([
      { calls: [...REFUND.calls, { name: 'nothing', args: {} }] },
      'Done.',
    ]);
    const { id, sessionId, waiting } = await ada.run('waiting');
    expect(waiting).toEqual(await runtime.waiting(sessionId));
    await ada.post(`/v1/requests/${waiting[0].id}/approve`);
    await ada.reach(id, 'completed');
    const pages = await everyPage(ada, `/v1/sessions/${sessionId}/receipts?limit=1`);
    expect(pages).toEqual((await runtime.receipts(sessionId)).map((receipt) => [receipt]));
    expect(pages).toHaveLength(2);
  });

  it('holds an approver to the role that a rule asks for', async () => {
    const policy = [{ tool: 'refund', decision: 'ask', role: 'finance' }];
    const { ada, as } = await service([REFUND, 'Done.'], { runtime: { policy } });
    const { id, waiting } = await ada.run('waiting');
    const path = `/v1/requests/${waiting[0].id}/approve`;
    expect(await ada.post(path)).toMatchObject({ status: 403, code: 'approver_not_qualified' });
    await as('fay').post(path);
    await ada.reach(id, 'completed');
  });

  it('tells the model why a call was denied', async () => {
    const { ada, model, refunds } = await service([REFUND, 'Sorry.']);
    const { id, waiting } = await ada.run('waiting');
    await ada.post(`/v1/requests/${waiting[0].id}/deny`, { reason: 'Paid last week' });
    await ada.reach(id, 'completed');
    expect(model.requests[1].messages.at(-1).text).toContain('Paid last week');
    expect(refunds).toEqual([]);
  });

  it('gives a subagent’s session and requests to the tenant of its root', async () => {
    const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), REFUND, 'Paid.', 'Done.'];
    const runtime = {
      agents: { clerk: { description: 'Pays' } },
      policy: [{ tool: 'delegate', decision: 'allow' }],
    };
    const { ada, as } = await service(script, { runtime });
    const { id, sessionId } = await ada.run('waiting');
    const [request] = (await ada.get('/v1/requests')).items;
    const child = `/v1/sessions/${request.id.split('.')[0]}`;
    expect(child).toContain('/child-');
    expect((await as('eve').send(child)).status).toBe(404);
    expect((await as('eve').post(`/v1/requests/${request.id}/approve`)).status).toBe(404);
    expect(await ada.get(child)).toMatchObject({ rootId: sessionId });
    await ada.post(`/v1/requests/${request.id}/approve`);
    await ada.reach(id, 'completed');
    expect((await ada.get(`${child}/receipts`)).items).toMatchObject([{ tool: 'refund' }]);
  });

  it('does not reach a session that the command line made', async () => {
    const { ada, runtime } = await service(() => REFUND);
    const { waiting } = await runtime.run({ sessionId: 'ticket', text: 'Go' });
    expect((await ada.send('/v1/sessions/ticket')).status).toBe(404);
    await ada.run('waiting', { text: 'Go' }, '/v1/sessions/ticket/executions');
    expect((await ada.post(`/v1/requests/${waiting[0].id}/approve`)).status).toBe(404);
    expect(await runtime.waiting('ticket')).toHaveLength(1);
  });
});

it('pages a tenant’s sessions and requests, up to the next tenant’s', async () => {
  const { ada, as } = await service(({ messages }) =>
    messages[0].text === 'c' ? 'Done.' : REFUND,
  );
  for (const client of [ada, as('eve')]) {
    for (const text of 'abcd') {
      await client.run(
        text === 'c' ? 'completed' : 'waiting',
        { text },
        `/v1/sessions/${text}/executions`,
      );
    }
  }
  const names = async (client, path) =>
    (await everyPage(client, path)).map((items) => items.map(({ sessionId }) => sessionId).join());
  expect(await names(as('eve'), '/v1/sessions?limit=2')).toEqual([
    '@acme-2:a,@acme-2:b',
    '@acme-2:c,@acme-2:d',
  ]);
  expect(await names(ada, '/v1/requests?limit=2')).toEqual(['@acme:a,@acme:b', '@acme:d']);
});
