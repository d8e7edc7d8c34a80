import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { query, startNode, until } from '../../src/index.ts';
import { commit, connect, entry, key, newName, open, record, url } from '../journals.ts';
import { LOCK_WAITS, pauseWrites, waitersAre } from './locks.ts';

const CONDITIONS = [
  ['a release', 'one', { release: true }],
  ['a guard', 'one', { guards: [{ sessionId: 'one', inboxSequence: 0 }] }],
  ['a guard on another session', 'parent', { guards: [{ sessionId: 'parent', inboxSequence: 0 }] }],
];

test.each(CONDITIONS)(
  'no send lands between the check of %s and its commit',
  async (_, to, terms) => {
    const schema = newName();
    const [holder, sender] = [await open(schema), await open(schema)];
    const claim = await holder.claim('one');
    const resume = await pauseWrites(`${schema}.events`);
    const appending = claim.append(commit(1, terms));
    await waitersAre(1);
    const sending = sender.send(to, entry(1));
    await waitersAre(2);
    await resume();
    expect(await Promise.all([appending, sending])).toEqual([true, true]);
  },
);

test.each(CONDITIONS)('%s sees a send that was under way', async (_, to, terms) => {
  const schema = newName();
  const [holder, sender] = [await open(schema), await open(schema)];
  const claim = await holder.claim('one');
  const resume = await pauseWrites(`${schema}.inbox`);
  const sending = sender.send(to, entry(1));
  await waitersAre(1);
  const appending = claim.append(commit(1, terms));
  await waitersAre(2);
  await resume();
  expect(await Promise.all([appending, sending])).toEqual([false, true]);
});

test('processes that write the same sessions in opposite orders never deadlock', async () => {
  const schema = newName();
  const [first, second] = [await open(schema), await open(schema)];
  const ids = Array.from({ length: 40 }, (_, index) => `session ${index}`);
  for (let sequence = 1; sequence <= 20; sequence++) {
    const accepted = await Promise.all([
      ...ids.map((id) => first.send(id, entry(sequence))),
      ...ids.toReversed().map((id) => second.send(id, entry(sequence))),
    ]);
    expect(accepted.filter(Boolean)).toHaveLength(ids.length);
  }
});

test('a frozen holder stalls nobody, loses its session, and can write no more', async () => {
  const schema = newName();
  const journal = await open(schema);
  const script = join(import.meta.dirname, 'holder-child.ts');
  const child = startNode(script, [JSON.stringify({ url, schema, key })]);
  onTestFinished(() => child.stop());
  await child.says(/writing/);
  for (let sequence = 1; sequence <= 20; sequence++) {
    child.signal('SIGCONT');
    await journal.list({ limit: 1 });
    child.signal('SIGSTOP');
    expect(await journal.send('one', entry(sequence))).toBe(true);
    expect(await journal.send('parent', entry(sequence))).toBe(true);
  }

  const claim = await until('the claim', () => journal.claim('one').catch(() => undefined));
  const { length } = (await journal.read('one')).records;
  child.signal('SIGCONT');
  expect(await child.ended).toBe(0);
  expect(child.output).toContain('claim_lost');
  expect(await claim.append(commit(length + 1))).toBe(true);
});

test('a heartbeat keeps a claim from others', async () => {
  const schema = newName();
  const [holder, rival] = [await open(schema), await open(schema)];
  await (await holder.claim('one')).append(commit(1));
  await query(url, `UPDATE ${schema}.claims SET renewed_at = '2000-01-01'`);
  const renewed = `SELECT FROM ${schema}.claims WHERE renewed_at > '2001-01-01'`;
  await expect.poll(() => query(url, renewed)).toHaveLength(1);
  await expect(rival.claim('one')).rejects.toMatchObject({ code: 'session_busy' });
  await holder.close();
  await rival.claim('one');
});

test('writes of one moment share a transaction, and one that breaks it fails alone', async () => {
  const schema = newName();
  const journal = await open(schema);
  const claims = await Promise.all(['a', 'b', 'c'].map((id) => journal.claim(id)));
  await Promise.all(claims.map((claim) => claim.append(commit(1))));
  expect(await query(url, `SELECT DISTINCT xmin::text FROM ${schema}.events`)).toHaveLength(1);

  await query(url, `ALTER TABLE ${schema}.events ADD CHECK (session_id <> 'b' OR sequence < 2)`);
  const outcomes = await Promise.allSettled(claims.map((claim) => claim.append(commit(2))));
  expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([
    true,
    'journal_failed',
    true,
  ]);
});

test('a write notifies other processes, which pass it on', async () => {
  const schema = newName();
  const journal = await open(schema);
  const client = await connect();
  const notices = [];
  client.on('notification', ({ payload }) => notices.push(payload));
  await client.query(`LISTEN ${schema}`);
  await (await journal.claim('one')).append(commit(1));
  await journal.send('two words', entry(1));
  await expect.poll(() => notices).toEqual(['records 1 one', 'inbox 1 two words']);

  // The tables never reach this sequence, so no poll can be the source.
  const heard = [];
  journal.watch('other', (sequence) => heard.push(sequence));
  await client.query(`NOTIFY ${schema}, 'nonsense'; NOTIFY ${schema}, 'records 7 other'`);
  await expect.poll(() => heard).toEqual([7]);
});

test('a notice that is ahead of the tables hides no later write', async () => {
  const schema = newName();
  const journal = await open(schema);
  const heard = [];
  journal.watch('one', (sequence) => heard.push(sequence));
  await query(url, `NOTIFY ${schema}, 'records 99 one'`);
  await expect.poll(() => heard).toEqual([99]);
  await (await journal.claim('one')).append(commit(1));
  await expect.poll(() => heard).toEqual([99, 1]);
});

test("a role's lock timeout does not fail a write that has committed and waits to notify", async () => {
  const schema = newName();
  await open(schema);
  // No statement can hold the server's lock for notices, so a function of that name takes another.
  const client = await connect();
  await client.query(
    `CREATE FUNCTION ${schema}.pg_notify(text, text) RETURNS void LANGUAGE sql
     AS 'SELECT pg_advisory_xact_lock(1)'`,
  );
  const options = encodeURIComponent(`-c lock_timeout=50 -c search_path=${schema},pg_catalog`);
  const journal = await open(schema, { url: `${url}?options=${options}` });
  await client.query('SELECT pg_advisory_lock(1)');

  let outcome;
  const sending = journal.send('one', entry(1)).catch((error) => (outcome = error));
  const longWaits = `${LOCK_WAITS} AND waitstart < clock_timestamp() - interval '200 ms'`;
  await until('a long wait', async () => outcome ?? (await query(url, longWaits)).length > 0);
  await client.query('SELECT pg_advisory_unlock(1)');
  expect(await sending).toBe(true);
});

test('it takes the text that SQLite takes, and refuses the rest by the same code', async () => {
  const journal = await open();
  const longKey = randomBytes(10_000).toString('hex');
  await journal.blobs.put('one', longKey, Uint8Array.of(1));
  expect([...(await journal.blobs.get('one', longKey))]).toEqual([1]);
  const claim = await journal.claim('one');
  for (const text of ['a\0b', 'a\ud83d']) {
    const refused = { code: 'text_not_storable' };
    const records = [record(1, text)];
    await expect(claim.append(commit(1, { records }))).rejects.toMatchObject(refused);
    await expect(journal.send('one', { ...entry(1), body: text })).rejects.toMatchObject(refused);
    await expect(journal.blobs.get('one', text)).rejects.toMatchObject(refused);
  }
});
