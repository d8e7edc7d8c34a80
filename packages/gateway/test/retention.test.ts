import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { deleteExpired } from '../src/store/expiry.ts';
import { GATEWAY } from '../src/store/schema.ts';
import { Store } from '../src/store/store.ts';
import { execute, scratch, testGateway } from './harness.ts';

const DAY_MS = 86_400_000;
const { signal } = new AbortController();
const said = (text) => [{ role: 'user', text }];
const bytesIn = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join('');

function storeAt(clock, folder = scratch()) {
  const store = new Store(join(folder, 'gateway.db'), () => clock.time);
  onTestFinished(() => store.database.close());
  const expire = (ages) => deleteExpired(store, ages, clock.time, signal);
  return { store, folder, expire };
}

test('a gateway keeps all by default, and with an age deletes at its start', async () => {
  const gateway = await testGateway();
  const { records, clock } = gateway;
  const old = await execute(gateway.factory(), { conversationId: 'lead-marker' });
  await old.conversation.append(old.operation(), { idempotencyKey: 'k', messages: said('marker') });
  const { sequence } = records.audit().at(-1);

  clock.aheadMs = 100 * DAY_MS;
  await gateway.restart();
  expect(records.delegations({ all: true })).toHaveLength(1);

  await gateway.restart((settings) => (settings.retention = { delegations: '90d' }));
  await expect.poll(() => records.delegations({ all: true })).toEqual([]);
  expect(records.audit({ leaseId: old.leaseId })[0].action).toBe('establish');

  await gateway.restart((settings) => (settings.retention = '90d'));
  await expect.poll(() => records.audit()[0].action).toBe('expire');
  expect(records.audit().map(({ detail }) => detail)).toEqual([
    { delegations: 1 },
    { conversations: 1 },
    { audit: sequence },
  ]);
  expect(records.audit()[0].sequence).toBe(sequence + 1);
});

test('a live lease keeps its reports, its audit and its conversation, and a key its week', async () => {
  const clock = { time: Date.now() };
  const { store, expire } = storeAt(clock);
  const { delegations, conversations, reports, audit, replies } = store;
  function lease(name, days) {
    const grants = { 'agent-context-infra': [`conversation:${name}:read`] };
    const terms = { workload: 'desk', caller: 'lead', executionId: name, grants };
    const leaseId = delegations.add(terms, Math.floor((clock.time + days * DAY_MS) / 1000));
    conversations.append(name, 'k', said(name));
    reports.add(leaseId, 'span', {});
    audit.append({ action: 'establish', outcome: 'allowed', leaseId });
    return () => [
      Number(delegations.find(leaseId) !== undefined),
      reports.of(leaseId).length,
      audit.read({ leaseId }).length,
      conversations.page(name, { limit: 9, maxBytes: 1000 }).messages.length,
    ];
  }
  const [ended, live] = [lease('ended', 1), lease("it's live", 7)];
  const keyed = { scope: 'desk', key: 'k', request: 'pay' };
  replies.once(keyed, () => 'first');

  clock.time += 6 * DAY_MS;
  await expire({ delegations: 1, conversations: 1, audit: 1 });
  expect([ended(), live()]).toEqual([
    [0, 0, 0, 0],
    [1, 1, 1, 1],
  ]);
  expect(replies.once(keyed, () => 'second')).toBe('first');
  expect(conversations.append("it's live", 'k', said('again'))).toBe(false);
});

test('what has been deleted is in no byte of the data folder', async () => {
  const clock = { time: Date.now() };
  const { store, folder, expire } = storeAt(clock);
  const { conversations, database } = store;
  // Rows that go and rows that stay share pages, which SQLite splits and joins.
  const append = (name, turn) =>
    conversations.append(
      `${name}-${turn % 40}`,
      `${name}${turn}`,
      said(name.repeat(1 + (turn % 90))),
    );
  database.durably(() => {
    for (let turn = 0; turn < 3000; turn++) append(turn % 3 ? 'marker' : 'kept', turn);
  });
  clock.time += 2 * DAY_MS;
  for (let turn = 3000; turn < 3040; turn++) append('kept', turn);
  expect(bytesIn(folder).includes('marker')).toBe(true);

  await expire({ conversations: DAY_MS });
  expect(bytesIn(folder).split('marker').length - 1).toBe(0);
  expect(conversations.page('kept-0', { limit: 100, maxBytes: 1e6 }).messages).toHaveLength(26);
});

test("the first format's conversations get their age from the audit log", async () => {
  const clock = { time: Date.now() };
  const folder = scratch();
  const first = new DatabaseSync(join(folder, 'gateway.db'));
  first.exec(`${GATEWAY.migrations[0]}
    PRAGMA application_id = ${GATEWAY.applicationId}; PRAGMA user_version = 1`);
  const appends = { old: [9], renewed: [9, 1], unaudited: [] };
  for (const [conversationId, ages] of Object.entries(appends)) {
    first.prepare("INSERT INTO batches VALUES (?, 'k')").run(conversationId);
    first.prepare("INSERT INTO messages VALUES (NULL, ?, '{}')").run(conversationId);
    for (const days of ages) {
      const entry = { action: 'appendMessages', outcome: 'allowed', detail: { conversationId } };
      const text = JSON.stringify({ time: clock.time - days * DAY_MS, ...entry });
      first.prepare('INSERT INTO audit VALUES (NULL, NULL, ?)').run(text);
    }
  }
  first.close();

  const { store, expire } = storeAt(clock, folder);
  await expire({ conversations: 5 * DAY_MS });
  const isKept = (id) =>
    store.conversations.page(id, { limit: 9, maxBytes: 1000 }).messages.length > 0;
  expect(Object.keys(appends).filter(isKept)).toEqual(['renewed', 'unaudited']);
});
