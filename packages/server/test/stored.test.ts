import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { service } from './service.ts';

/** A server wrote it in format 1, which records no tenant. Never regenerate it. */
function storedJournal() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-stored-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of ['journal.db', 'journal.db.key'])
    copyFileSync(new URL(`stored/${name}`, import.meta.url), join(folder, name));
  return sqliteJournal(join(folder, 'journal.db'));
}

it('keeps a session of format 1, and its subagent’s, with its tenant and its owner', async () => {
  const runtime = {
    journal: storedJournal(),
    agents: { clerk: { description: 'Pays' } },
    policy: [{ tool: 'delegate', decision: 'allow' }],
  };
  const { as, lead, refunds } = await service(() => 'Done.', { runtime });
  const [request] = (await lead.get('/v1/requests')).items;
  const childId = request.id.split('.')[0];
  expect(await as('runner').get(`/v1/sessions/${childId}`)).toMatchObject({
    sessionId: childId,
    rootId: '@acme:ticket-7',
    isOwn: true,
  });
  for (const stranger of ['only-run', 'outsider'])
    for (const id of ['@acme:ticket-7', childId])
      expect((await as(stranger).send(`/v1/sessions/${id}`)).status).toBe(404);
  expect((await as('outsider').post(`/v1/requests/${request.id}/approve`)).status).toBe(404);

  await lead.post(`/v1/requests/${request.id}/approve`);
  await lead.reach((await lead.get('/v1/sessions/ticket-7')).execution.id, 'completed');
  expect(refunds).toEqual([{ order: '7', amount: 250 }]);
  await as('runner').run('completed', { text: 'More' }, '/v1/sessions/ticket-7/executions');
});
