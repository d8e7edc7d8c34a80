import { describe, expect, test } from 'vitest';
import { query, until } from '../../src/index.ts';
import { callKey, charge, commit, connect, newName, open, record, url } from '../journals.ts';
import { format1Schema } from './format-1.ts';

const openMany = (schema) => Promise.all(Array.from({ length: 4 }, () => open(schema)));

test('processes that race for many keys, in opposite orders, agree on each', async () => {
  const journals = await openMany(newName());
  const keys = Array.from({ length: 200 }, (_, index) => callKey(index));
  const answers = await Promise.all(
    journals.map(async (journal, index) => {
      const bind = async (key) => [key, await journal.bindKey(key, `racer-${index}`)];
      const ordered = index % 2 ? keys.toReversed() : keys;
      return Object.fromEntries(await Promise.all(ordered.map(bind)));
    }),
  );
  expect(Object.values(answers[0]).every((id) => id.startsWith('racer-'))).toBe(true);
  expect(answers).toEqual(Array(4).fill(answers[0]));
});

test("a spent key keeps nothing of its session's id", async () => {
  const schema = newName();
  const journal = await open(schema);
  const claim = await journal.claim('one');
  await journal.bindKey(callKey(1), 'one');
  await claim.deleteSession();
  await (await journal.claim('other')).append(commit(1));
  expect(await query(url, `SELECT * FROM ${schema}.call_keys`)).toEqual([
    { key: callKey(1), session_id: null },
  ]);
});

test.each([true, false])(
  'a claim on an empty session leaves no row (release: %s)',
  async (release) => {
    const schema = newName();
    const claim = await (await open(schema)).claim('one');
    await claim.append(commit(1, { records: [], release }));
    await claim.abandon();
    const rows = `SELECT FROM ${schema}.sessions UNION ALL SELECT FROM ${schema}.claims`;
    expect(await query(url, rows)).toEqual([]);
  },
);

describe('a schema of format 1', () => {
  async function releasedSchema() {
    const schema = await format1Schema();
    const batch = [
      { kind: 'claim', sessionId: 'one', holder: 'released', brief: false },
      { kind: 'append', sessionId: 'one', epoch: 1, ...commit(1, { release: true }) },
    ];
    const write = () => query(url, `CALL ${schema}.write(1, $1, NULL)`, [JSON.stringify(batch)]);
    await write();
    return { schema, write };
  }

  async function expectMigrated(journal) {
    expect((await journal.read('one')).records).toEqual([record(1)]);
    expect(await journal.bindKey(callKey(1), 'one')).toBe('one');
    const claim = await journal.claim('one');
    expect(await claim.append(commit(2, { charges: [charge('a')] }))).toBe(true);
    await journal.index.clear();
    const [mark] = await journal.index.marks({ limit: 1 });
    const put = [{ key: 's', time: 1, terms: ['s'], body: '' }];
    const nodes = [{ level: 4, index: 0, hash: '' }];
    const append = { revision: 0, leaves: [{ body: '' }], nodes, checkpoint: '', edge: [] };
    expect(await journal.index.write([{ mark, remove: [], put }], append)).toBe(true);
    await claim.deleteSession();
    expect(await journal.totals.sums([{ totalId: callKey(1), since: 0 }])).toEqual([1n]);
    expect(await journal.totals.secret()).toHaveLength(32);
    expect(await journal.bindKey(callKey(1), 'one')).toBe(undefined);
  }

  test('is migrated by processes that start at once, and then refuses writes of format 1', async () => {
    const { schema, write } = await releasedSchema();
    await expectMigrated((await openMany(schema))[0]);
    await expect(write()).rejects.toMatchObject({ code: 'TG001' });
  });

  test('stays as it was if its migration is killed half way', async () => {
    const { schema } = await releasedSchema();
    const blocker = await connect();
    // The format is the last thing that a migration writes.
    await blocker.query(`BEGIN; SELECT FROM ${schema}.journal FOR UPDATE`);
    const opening = open(schema).catch(({ code }) => code);
    const kill = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                  WHERE ${blocker.processID} = ANY (pg_blocking_pids(pid))`;
    await until('the migration', async () => (await query(url, kill)).length > 0);
    expect(await opening).toBe('journal_unavailable');
    await blocker.query('ROLLBACK');
    const state = `SELECT format, to_regclass('${schema}.call_keys') AS keys FROM ${schema}.journal`;
    expect(await query(url, state)).toEqual([{ format: 1, keys: null }]);
    await expectMigrated(await open(schema));
  });

  test('gives its new tables to the roles that had the others', async () => {
    const [{ schema }, role] = [await releasedSchema(), newName()];
    await query(
      url,
      `CREATE ROLE ${role} LOGIN; GRANT USAGE ON SCHEMA ${schema} TO ${role};
       GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role};
       GRANT USAGE ON ALL SEQUENCES IN SCHEMA ${schema} TO ${role}`,
    );
    await open(schema);
    const asRole = Object.assign(new URL(url), { username: role }).href;
    await expectMigrated(await open(schema, { url: asRole }));
  });
});
