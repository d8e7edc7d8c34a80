import { afterAll, beforeAll, expect, test } from 'vitest';
import { query, startPostgres, until } from '../../src/index.ts';
import { commit, connect, entry, newName, open, record } from '../journals.ts';

let postgres;
beforeAll(async () => (postgres = await startPostgres()) && undefined);
afterAll(() => postgres?.remove());

const openHere = (schema, options) => open(schema, { url: postgres.address, ...options });

test('calls wait out a crash, and commits, claims and watches outlive it', async () => {
  const schema = newName();
  await query(postgres.address, 'ALTER DATABASE postgres SET synchronous_commit = off');
  const patient = { maxOutageMs: 120_000 };
  const [holder, other] = [await openHere(schema, patient), await openHere(schema, patient)];
  const claim = await holder.claim('one');
  const heard = { records: 0, inbox: false };
  other.watch('one', (sequence) => (heard.records = sequence));
  claim.watch(() => (heard.inbox = true));
  await claim.append(commit(1));

  await postgres.crash();
  await expect(openHere(schema)).rejects.toMatchObject({ code: 'journal_unavailable' });
  const calls = Promise.all([claim.append(commit(2)), other.read('absent')]);
  await postgres.start();
  expect(await calls).toEqual([true, { records: [], inbox: [] }]);
  await other.send('one', entry(1));
  await expect.poll(() => heard).toEqual({ records: 2, inbox: true });
  expect((await other.read('one')).records).toEqual([record(1), record(2)]);

  await until('the listener to return', async () => {
    await query(postgres.address, `NOTIFY ${schema}, 'records 9 one'`);
    return heard.records === 9;
  });
});

test('a longer outage is journal_unavailable, and unknown for a write that was sent', async () => {
  const schema = newName();
  const journal = await openHere(schema, { maxOutageMs: 300 });
  const claim = await journal.claim('one');
  await (await connect(postgres.address)).query(`BEGIN; LOCK ${schema}.events`);
  const sent = claim.append(commit(1)).catch((error) => error);
  const waits = () => query(postgres.address, 'SELECT FROM pg_locks WHERE NOT granted');
  await expect.poll(waits).toHaveLength(1);

  await postgres.crash();
  expect(await sent).toMatchObject({ code: 'journal_unavailable', commit: 'unknown' });
  const away = { code: 'journal_unavailable', commit: 'not_committed', retryable: true };
  await expect(journal.read('one')).rejects.toMatchObject(away);
  await expect(journal.send('one', entry(1))).rejects.toMatchObject(away);
  await claim.abandon();

  await postgres.start();
  const again = await until('the claim', () => journal.claim('one').catch(() => undefined));
  expect(await again.append(commit(1))).toBe(true);
});
