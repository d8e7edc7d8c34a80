import { createAutomations } from '@tollgate/automations';
import { memoryJournal, verifyProof } from '@tollgate/runtime';
import { expect, it } from 'vitest';
import { failing, REFUND, service, tokenOf } from './service.ts';

const tokens = [
  { caller: 'lead', roles: ['approve'] },
  { caller: 'runner', roles: ['run', 'audit'] },
  { caller: 'outsider', roles: ['run', 'approve', 'audit'], tenant: 'other' },
].map((holder) => ({ ...holder, token: tokenOf(holder.caller) }));

/** Two runs, each of which has ended with a payment whose outcome nobody knows. */
async function inDoubt({ isServed }) {
  const tools = [failing({ timeoutMs: 10, execute: () => new Promise(() => {}) })];
  const runtime = { tools, journal: memoryJournal() };
  const automations = createAutomations(runtime);
  const body = { type: 'tool', id: 'pay', tool: 'pay' };
  const runIds = [];
  for (const name of ['rent', 'wages']) {
    await automations.publish({ name, objective: 'Pay.', body }, { by: 'author' });
    await automations.grant(name, { revision: 1, by: 'owner' });
    runIds.push((await automations.run(name, { by: 'author' })).id);
  }
  const options = { runtime, tokens, automations: isServed ? automations : undefined };
  const served = await service(() => REFUND, options);
  const [request] = await served.runtime.waiting(runIds[0]);
  const settle = (caller) =>
    served.as(caller).post(`/v1/requests/${request.id}/settle`, { outcome: 'happened' });
  return { ...served, automations, runIds, settle };
}

it("lets the default tenant's approvers, and nobody else, settle a tool step", async () => {
  const { as, lead, runtime, automations, runIds, settle } = await inDoubt({ isServed: true });
  expect((await lead.get('/v1/requests')).items).toMatchObject(
    runIds.map((automationRunId) => ({ kind: 'unknown_outcome', tool: 'pay', automationRunId })),
  );
  expect((await as('outsider').get('/v1/requests')).items).toEqual([]);
  expect([(await settle('outsider')).status, (await settle('runner')).status]).toEqual([404, 403]);
  expect((await settle('lead')).status).toBe(202);
  expect(await automations.advance(runIds[0])).toBe(true);
  expect((await lead.get('/v1/requests')).items).toMatchObject([{ sessionId: runIds[1] }]);
  expect(await runtime.receipts(runIds[0])).toMatchObject([
    { outcome: { status: 'success' }, governance: { settledBy: { id: 'lead' } } },
  ]);
});

it.each([1, 2, 3, 4])(
  'pages through the requests of runs and sessions, %i at a time',
  async (limit) => {
    const { as, lead, runIds } = await inDoubt({ isServed: true });
    for (const name of ['a', 'b'])
      await as('runner').run('waiting', { text: 'Go' }, `/v1/sessions/${name}/executions`);
    const listed = [];
    let next;
    do {
      const page = await lead.get(`/v1/requests?limit=${limit}${next ? `&after=${next}` : ''}`);
      expect(page.items.length).toBeLessThanOrEqual(limit);
      listed.push(...page.items.map(({ sessionId }) => sessionId));
      next = page.next;
    } while (next);
    expect(listed).toEqual([...runIds, '@default:a', '@default:b']);
  },
);

it('does not make a run a session to add to or to steer', async () => {
  const { as, runIds, runtime } = await inDoubt({ isServed: true });
  const { invocationId } = await runtime.status(runIds[0]);
  for (const path of [
    `sessions/${runIds[0]}/executions`,
    `executions/${runIds[0]}~${invocationId}/steer`,
  ])
    expect((await as('runner').post(`/v1/${path}`, { text: 'Go' })).status).toBe(400);
  expect((await as('runner').send(`/v1/sessions/${runIds[0]}`)).status).toBe(400);
});

it('lists and proves the calls of a run, and does not list it as a session', async () => {
  const { as, runIds } = await inDoubt({ isServed: true });
  const auditor = as('runner');
  expect(await auditor.get('/v1/sessions?count=true')).toEqual({ items: [], total: 0 });
  const { items } = await auditor.get(`/v1/calls?sessionId=${runIds[0]}`);
  expect(items).toMatchObject([{ sessionId: runIds[0], tool: 'pay', status: 'unknown' }]);
  const path = `/v1/sessions/${runIds[0]}/calls/${items[0].id}/proof`;
  const proof = await auditor.get(path);
  expect(await verifyProof(proof, await auditor.get('/v1/keys'))).toMatchObject({ ok: true });
  expect((await as('outsider').send(path)).code).toBe('session_not_found');
  expect(await as('outsider').get('/v1/calls?count=true')).toEqual({ items: [], total: 0 });
});

it('shows none of it on a server that was given no automations', async () => {
  const { as, lead, runtime, runIds, settle } = await inDoubt({ isServed: false });
  expect(await lead.get('/v1/requests?count=true')).toEqual({ items: [], total: 0, damaged: [] });
  expect(await as('runner').get('/v1/calls?count=true')).toEqual({ items: [], total: 0 });
  const [{ id }] = await runtime.receipts(runIds[0]);
  expect((await as('runner').send(`/v1/sessions/${runIds[0]}/calls/${id}/proof`)).status).toBe(404);
  expect((await settle('lead')).status).toBe(404);
});
