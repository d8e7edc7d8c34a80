import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUpJournal } from '../src/index.ts';
import { startChildren } from './processes.ts';
import { commit, connect, entry, KEY, newPath, ONE, open } from './scratch.ts';

test('processes that race for a key all get one session, which outlives them', async () => {
  const path = newPath();
  const children = await startChildren(4);
  await Promise.all(children.map((child) => child.call('open', path)));
  const answers = await Promise.all(
    children.map((child, index) => child.call('bindKey', KEY, `racer-${index}`)),
  );
  await Promise.all(children.map((child) => child.kill()));
  expect(answers[0]).toMatch(/^racer-/);
  expect([...answers, await open(path).bindKey(KEY, ONE)]).toEqual(Array(5).fill(answers[0]));
});

test('a claim and a binding are not synced, and every write after them or beside them is', async () => {
  const path = newPath();
  const journal = open(path);
  const other = connect(path);
  other.exec('CREATE TABLE seen (name, level)');
  for (const table of ['claims', 'call_keys', 'events', 'inbox'])
    other.exec(`CREATE TRIGGER ${table}_seen AFTER INSERT ON ${table} BEGIN
      INSERT INTO seen SELECT '${table}', synchronous FROM pragma_synchronous;
    END`);

  const claim = await journal.claim(ONE);
  await journal.bindKey(KEY, ONE);
  await claim.append(commit(1));
  await Promise.all([journal.bindKey('b'.repeat(64), ONE), journal.send(ONE, entry(1))]);
  const [NORMAL, FULL] = [1, 2];
  expect(other.prepare('SELECT * FROM seen').all().map(Object.values)).toEqual([
    ['claims', NORMAL],
    ['call_keys', NORMAL],
    ['events', FULL],
    ['call_keys', FULL],
    ['inbox', FULL],
  ]);
});

test("a spent key keeps nothing of its session's id", async () => {
  const path = newPath();
  const journal = open(path);
  const claim = await journal.claim('ada-lovelace');
  await journal.bindKey(KEY, 'ada-lovelace');
  await claim.deleteSession();
  const rows = connect(path).prepare('SELECT * FROM call_keys').all();
  expect(rows).toEqual([{ key: KEY, session_id: null }]);
  await journal.close();
  expect(readFileSync(path).includes('ada-lovelace')).toBe(false);
});

test.each([true, false])(
  'a claim on an empty session leaves no row (release: %s)',
  async (release) => {
    const path = newPath();
    const claim = await open(path).claim(ONE);
    await claim.append({ ...commit(1), records: [], release });
    await claim.abandon();
    const rows = 'SELECT session_id FROM sessions UNION ALL SELECT session_id FROM claims';
    expect(connect(path).prepare(rows).all()).toEqual([]);
  },
);

test('a backup has the keys', async () => {
  const [path, backup] = [newPath(), newPath()];
  await open(path).bindKey(KEY, ONE);
  await backUpJournal(path, backup);
  expect(await open(backup).bindKey(KEY, 'other')).toBe(ONE);
});
