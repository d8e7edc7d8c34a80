import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { verifyProof } from '@tollgate/runtime';
import { expect, it } from 'vitest';
import { allFrames, held, newFolder, PICTURE, REFUND, service } from './service.ts';
import { namesIn, withRefunds } from './shop-records.ts';

it('erases by attributes within the tenant, and first shows what would go', async () => {
  const { as, lead } = await withRefunds();
  const erase = async (body) => (await as('only-erase').post('/v1/erasures', body)).body;
  const attributes = { customer: 'ada' };
  const erasure = { sessionIds: ['@acme:lamp', '@acme:chair'], kept: [] };
  expect(await erase({ attributes, dryRun: true })).toEqual(erasure);
  expect(namesIn(await lead.get('/v1/sessions'))).toBe('chair,desk,lamp');
  expect(await erase({ attributes })).toEqual(erasure);
  expect(await erase({ attributes })).toEqual({ sessionIds: [], kept: [] });
  expect(namesIn(await lead.get('/v1/sessions'))).toBe('desk');
  expect(namesIn(await as('outsider').get('/v1/sessions'))).toBe('sofa,lamp');
});

it('erases nothing for a request that is unclear, or that names another tenant', async () => {
  const { lead, runtime } = await withRefunds();
  const attributes = { customer: 'ada' };
  for (const body of [
    {},
    { attributes: {} },
    { attributes, sessionId: 'lamp' },
    { attributes, dryRun: 'true' },
    { attributes, dry_run: true },
    { attributes, tenant: 'acme-2' },
  ])
    expect((await lead.post('/v1/erasures', body)).code).toBe('request_invalid');
  expect((await lead.post('/v1/erasures?dryRun=true', { attributes })).code).toBe(
    'request_invalid',
  );
  for (const sessionId of ['@acme-2:sofa', '@acme-2:none'])
    expect((await lead.post('/v1/erasures', { sessionId })).code).toBe('session_not_found');
  expect((await lead.post('/v1/erasures', { sessionId: 'sofa' })).body.sessionIds).toEqual([]);
  expect(await runtime.count('sessions')).toBe(5);
});

it('keeps a session that is running, and says so', async () => {
  const thinking = held('Done.');
  const { lead } = await service([thinking.step]);
  const { id, sessionId } = (await lead.post('/v1/executions', { text: 'Go' })).body;
  await thinking.reached;
  expect((await lead.post('/v1/erasures', { sessionId })).body).toMatchObject({
    sessionIds: [],
    kept: [{ sessionId, code: 'session_busy' }],
  });
  thinking.release();
  await lead.reach(id, 'completed');
});

it('serves nothing of an erased session, ends its streams, and answers all the while', async () => {
  const folder = newFolder();
  const journal = sqliteJournal(join(folder, 'journal.db'));
  const script = ({ messages }) => (messages.length === 3 ? 'Done.' : REFUND);
  const { as, lead, runtime } = await service(script, { runtime: { journal } });
  const marker = 'zebrafinch';
  const attributes = { customer: marker };
  const attachments = [{ data: PICTURE.toString('base64') }];
  const session = `/v1/sessions/${marker}`;
  const start = (body) => lead.run('waiting', body, `${session}/executions`);
  const first = await start({ text: marker, attributes, attachments });
  await as('treasurer').post(`/v1/requests/${first.waiting[0].id}/approve`);
  await lead.reach(first.id, 'completed');
  const second = await start({ text: `${marker} again` });
  const [{ id: mediaId }] = (await runtime.events(first.sessionId)).flatMap(
    (event) => event.attachments ?? [],
  );
  const proofPath = `${session}/calls/${first.waiting[0].callId}/proof`;
  const proof = await lead.get(proofPath);
  const checkpoint = await lead.get('/v1/checkpoint');

  const lists = ['sessions', 'calls', 'requests'].map((list) => `/v1/${list}`);
  const reads = [
    ...['', '/receipts', '/verify', '/export', `/media/${mediaId}`].map((part) => session + part),
    proofPath,
    `/v1/executions/${first.id}`,
  ];
  for (const path of reads) expect((await lead.send(path)).status, path).toBe(200);
  for (const path of lists) expect(JSON.stringify(await lead.get(path))).toContain(marker);
  const streamPaths = [`${session}/events`, `/v1/executions/${second.id}/events`];
  const streams = await Promise.all(streamPaths.map((path) => lead.open(path)));

  const [erasure, ...meanwhile] = await Promise.all([
    lead.post('/v1/erasures', { attributes }),
    lead.post('/v1/executions', { text: 'Go' }),
    ...['/readyz', ...lists].map((path) => lead.send(path)),
  ]);
  expect(erasure.body).toEqual({ sessionIds: [first.sessionId], kept: [] });
  expect(meanwhile.map(({ status }) => status)).toEqual([202, 200, 200, 200, 200]);

  await Promise.all(streams.map(allFrames));
  for (const path of [...reads, ...streamPaths])
    expect((await lead.send(path)).status, path).toBe(404);
  for (const path of lists) expect(JSON.stringify(await lead.get(path))).not.toContain(marker);
  expect((await lead.post(`/v1/requests/${second.waiting[0].id}/approve`)).status).toBe(404);
  expect((await lead.post('/v1/verify', checkpoint)).body).toMatchObject({ ok: true, erased: 1 });
  expect(await verifyProof(proof, await lead.get('/v1/keys'))).toMatchObject({ ok: true });
  await runtime.close();
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain('journal.db');
  for (const { name } of files)
    expect(readFileSync(join(folder, name)).includes(marker)).toBe(false);
});
