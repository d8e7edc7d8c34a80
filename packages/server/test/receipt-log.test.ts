import { Socket } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, inProcessEngine, memoryJournal, verifyProof } from '@tollgate/runtime';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createHandler } from '../src/index.ts';
import { held, newFolder } from './service.ts';
import { withRefunds } from './shop-records.ts';

it('proves a listed call to someone who has only the keys', async () => {
  const { lead, as } = await withRefunds();
  const [{ id, sessionId }] = (await lead.get('/v1/calls?status=success')).items;
  const proof = await lead.get(`/v1/sessions/lamp/calls/${id}/proof`);
  expect(await verifyProof(proof, await lead.get('/v1/keys'))).toMatchObject({ ok: true });
  expect(proof.openings.action.text).toContain('"amount":20');

  const codeOf = async (client, session, call) =>
    (await client.send(`/v1/sessions/${session}/calls/${call}/proof`)).code;
  const [open] = (await lead.get('/v1/requests')).items;
  expect(await codeOf(as('outsider'), sessionId, id)).toBe('session_not_found');
  expect(await codeOf(lead, 'none', id)).toBe('session_not_found');
  expect(await codeOf(lead, 'lamp', 'none')).toBe('call_not_found');
  expect(await codeOf(lead, open.sessionId, open.callId)).toBe('call_not_provable');
});

it('proves growth from a checkpoint that is posted back, and from no altered one', async () => {
  const { lead } = await withRefunds();
  const earlier = await lead.get('/v1/checkpoint');
  const { keys } = await lead.get('/v1/checkpoint/keys');
  expect(keys.map((key) => key.split('+')[0])).toEqual([earlier.checkpoint.split('\n')[0]]);
  await lead.run('completed');
  const growth = (await lead.post('/v1/checkpoint/growth', earlier)).body;
  expect(growth.checkpoint).not.toBe(earlier.checkpoint);
  expect(await verifyProof(growth, await lead.get('/v1/keys'))).toMatchObject({ ok: true });

  const altered = { checkpoint: earlier.checkpoint.replace(/\n\d+\n/, '\n1\n') };
  expect((await lead.post('/v1/checkpoint/growth', altered)).code).toBe('checkpoint_invalid');
  expect((await lead.post('/v1/verify', altered)).body).toMatchObject({
    ok: false,
    problems: [{ code: 'checkpoint_invalid' }],
  });
});

it('verifies a tenant’s part of the store, and says nothing of another’s', async () => {
  const path = join(newFolder(), 'journal.db');
  const { lead, as } = await withRefunds({ runtime: { journal: sqliteJournal(path) } });
  const kept = await lead.get('/v1/checkpoint');
  await as('outsider').post('/v1/erasures', { sessionId: 'sofa' });
  const database = new DatabaseSync(path, { timeout: 10_000 });
  database.exec(`UPDATE events SET body = replace(body, '"outsider"', '"somebody"')`);
  database.close();

  expect((await lead.post('/v1/verify', kept)).body).toMatchObject({
    ...{ ok: true, problems: [] },
    ...{ sessions: 3, erased: 0, deletions: [] },
  });
  expect((await as('outsider').post('/v1/verify', kept)).body).toMatchObject({
    ...{ ok: false, problems: [{ sessionId: '@acme-2:lamp' }] },
    ...{ sessions: 1, erased: 1 },
  });
});

it('verifies for one tenant at a time, and gives each one place in the queue', async () => {
  const { lead, as, runtime } = await withRefunds();
  const { verifyAll } = runtime;
  const slow = held(undefined);
  const verifying = vi.spyOn(runtime, 'verifyAll').mockImplementationOnce(async (options) => {
    await slow.step();
    return verifyAll(options);
  });
  const first = lead.post('/v1/verify');
  await slow.reached;
  expect(await as('only-audit').post('/v1/verify')).toMatchObject({ status: 429 });
  const others = [as('outsider').post('/v1/verify'), as('outsider').post('/v1/verify')];
  expect(await Promise.race(others)).toMatchObject({ status: 429 });
  expect(verifying).toHaveBeenCalledTimes(1);

  slow.release();
  expect((await first).body.sessions).toBe(3);
  expect((await Promise.all(others)).flatMap(({ body }) => body.sessions ?? [])).toEqual([2]);
  expect((await lead.post('/v1/verify')).status).toBe(200);
});

it.each([
  ['POST', '/v1/verify', 'verifyAll', 200],
  ['GET', '/v1/sessions', 'sessions', 200],
  ['GET', '/v1/calls', 'calls', 200],
  ['GET', '/v1/requests', 'requests', 200],
  ['GET', '/v1/sessions/s/calls/none/proof', 'prove', 404],
])('does not take a long %s %s for a silent connection', async (method, path, name, status) => {
  const runtime = createRuntime({ journal: memoryJournal() });
  const handler = createHandler({ runtime, engine: inProcessEngine() });
  const socket = new Socket().setTimeout(120_000);
  onTestFinished(() => (socket.destroy(), runtime.close()));
  const work = runtime[name];
  const timeouts = [];
  vi.spyOn(runtime, name).mockImplementation(async (...given) => {
    await new Promise(setImmediate);
    timeouts.push(socket.timeout);
    return work(...given);
  });
  const headers = { authorization: `Bearer ${handler.generatedToken}` };
  const request = new Request(`http://localhost${path}`, { method, headers });
  expect((await handler.fetch(request, { incoming: { socket } })).status).toBe(status);
  expect([...timeouts, socket.timeout]).toEqual([0, 120_000]);
});
