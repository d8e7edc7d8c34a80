import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { expect, it, onTestFinished, vi } from 'vitest';
import { held, newFolder, service } from './service.ts';

/** A server wrote it in format 1, which records no tenant. Never regenerate it. */
function storedJournal() {
  const folder = newFolder();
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

it('serves runs, calls and answers while a store of format 1 is being indexed', async () => {
  const journal = storedJournal();
  const backlog = held(undefined);
  const write = journal.index.write.bind(journal.index);
  vi.spyOn(journal.index, 'write').mockImplementation(async (...given) => {
    await backlog.step();
    return write(...given);
  });
  const runtime = {
    journal,
    agents: { clerk: { description: 'Pays' } },
    policy: [{ tool: 'delegate', decision: 'allow' }],
  };
  const { as, lead, refunds } = await service(() => 'Done.', { runtime });
  onTestFinished(() => backlog.release());
  const listing = lead.get('/v1/sessions');
  await backlog.reached;

  expect((await as().send('/readyz')).status).toBe(200);
  expect((await lead.send('/metrics')).status).toBe(200);
  const { execution, waiting } = await lead.get('/v1/sessions/ticket-7');
  expect((await lead.post(`/v1/requests/${waiting[0].id}/approve`)).status).toBe(202);
  await lead.reach(execution.id, 'completed');
  expect(refunds).toHaveLength(1);
  await as('runner').run('completed');
  const args = { order: '8', amount: 5 };
  const called = await as('runner').post('/v1/calls', { tool: 'refund', args });
  expect(called.body.status).toBe('waiting');

  backlog.release();
  expect((await listing).items.at(-1).sessionId).toBe('@acme:ticket-7');
});
