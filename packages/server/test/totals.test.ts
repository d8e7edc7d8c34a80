import { expect, it } from 'vitest';
import { DAILY_POLICY, REFUND, service, until } from './service.ts';
import { receivedWebhook } from './webhook.ts';

const CORRECT = '/v1/totals/correct';
const correction = { rule: 'daily', key: 'ada', total: 400, reason: 'Paid by hand' };
const forAda = { text: 'Go', attributes: { customer: 'ada' } };
const shop = (script = [], more = {}) =>
  service(script, { runtime: { policy: DAILY_POLICY, ...more } });

it('lists and corrects the totals of one tenant, which sees the record', async () => {
  const { lead, as } = await shop([REFUND, 'Done.', REFUND]);
  await lead.run('completed', forAda);
  const { items } = await lead.get('/v1/totals');
  expect(items).toMatchObject([{ key: 'ada', total: 250, max: 500, freesAt: expect.any(Number) }]);

  const outsider = as('outsider');
  expect(await outsider.get('/v1/totals')).toEqual({ items: [] });
  expect((await outsider.get('/v1/totals?key=ada')).items).toMatchObject([{ total: 0 }]);
  const byId = { ...correction, key: undefined, id: items[0].id };
  expect(await outsider.post(CORRECT, byId)).toMatchObject({
    status: 404,
    code: 'total_not_found',
  });

  const { sessionId } = (await lead.post(CORRECT, byId)).body;
  expect((await lead.run('waiting', forAda)).waiting[0].limits).toMatchObject([{ over: 150 }]);
  const path = `/v1/sessions/${sessionId}`;
  expect((await lead.get('/v1/sessions')).items.map((one) => one.sessionId)).toContain(sessionId);
  expect(await lead.get(path)).toMatchObject({ kind: 'correction', isOwn: false });
  expect(await lead.get(`${path}/verify`)).toMatchObject({ ok: true });
  expect(JSON.parse((await lead.get(`${path}/export`)).records[0].body)).toMatchObject({
    by: { id: 'lead', authenticated: true },
    reason: 'Paid by hand',
  });
  expect((await outsider.send(path)).status).toBe(404);
});

it('pages, and sets a total once for one Idempotency-Key', async () => {
  const { lead } = await shop();
  await lead.post(CORRECT, correction, 'first');
  await lead.post(CORRECT, { ...correction, total: 7 });
  expect((await lead.post(CORRECT, correction, 'first')).code).toBe('session_conflict');
  for (const key of ['bo', ['cy', 7]]) await lead.post(CORRECT, { ...correction, key });
  const first = await lead.get('/v1/totals?limit=2');
  const second = await lead.get(`/v1/totals?limit=2&after=${first.next}`);
  const totals = [...first.items, ...second.items].map(({ key, total }) => `${key} ${total}`);
  expect([totals.sort(), second.next]).toEqual([['ada 7', 'bo 400', 'cy,7 400'], undefined]);
  expect((await lead.get('/v1/totals?key=["cy",7]')).items).toMatchObject([{ total: 400 }]);
});

it.each([
  [{ rule: 'weekly' }, 404],
  [{ key: undefined }, 400],
  [{ total: -1 }, 400],
  [{ reason: '' }, 400],
  [{ tenant: 'acme-2' }, 400],
  [{ by: 'someone' }, 400],
])('refuses a correction with %j', async (change, status) => {
  const { lead, runtime } = await shop();
  expect((await lead.post(CORRECT, { ...correction, ...change })).status).toBe(status);
  expect(await runtime.sessions()).toEqual([]);
});

it('tells the webhook which limit and by how much, but not its key', async () => {
  const { lead, runtime } = await shop([REFUND]);
  const posts = await receivedWebhook(runtime);
  await lead.post(CORRECT, correction);
  await lead.run('waiting', forAda);
  await until(() => expect(posts).toHaveLength(1));
  expect(posts[0].data.limits).toEqual([
    { rule: 'daily', amount: 250, total: 400, max: 500, over: 150, within: '24h' },
  ]);
});
