import { copyFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUpJournal, restoreJournal } from '../src/index.ts';
import { startChild, startChildren } from './processes.ts';
import { charge, commit, connect, KEY, newPath, ONE, open } from './scratch.ts';

const RELEASED = '../../../tooling/release/test/stored/format-1/journal.db';
const RELEASED_ROWS = [
  ...['events', 'inbox', 'blobs'].map((table) => `SELECT * FROM ${table}`),
  'SELECT session_id, status, updated_at, inbox_read, due, sequence FROM sessions',
];

function releasedJournal() {
  const path = newPath();
  for (const ending of ['', '.key'])
    copyFileSync(new URL(RELEASED + ending, import.meta.url), path + ending);
  return path;
}

function contentsOf(path) {
  const connection = connect(path);
  const all = (sql) => connection.prepare(sql).all();
  return {
    format: all('PRAGMA user_version')[0].user_version,
    schema: all('SELECT name, sql FROM sqlite_schema ORDER BY name'),
    rows: RELEASED_ROWS.map(all),
  };
}

function expectMigrated(path, { format, rows }) {
  const fresh = newPath();
  open(fresh);
  expect([format, rows[0].length > 0]).toEqual([1, true]);
  expect(contentsOf(path)).toEqual({ format: 2, schema: contentsOf(fresh).schema, rows });
}

test('processes that open a released journal at once migrate it, and keep every row', async () => {
  const path = releasedJournal();
  const before = contentsOf(path);
  const children = await startChildren(4);
  await Promise.all(children.map((child) => child.call('open', path)));
  expectMigrated(path, before);
  expect(await children[0].call('bindKey', KEY, 'finished')).toBe('finished');
});

test('a released journal gets totals, and a secret for them', async () => {
  const journal = open(releasedJournal());
  await (await journal.claim(ONE)).append({ ...commit(1), charges: [charge('a')] });
  expect(await journal.totals.sums([{ totalId: KEY, since: 0 }])).toEqual([1n]);
  expect(await journal.totals.secret()).toHaveLength(32);
});

test('a process that is killed while it migrates changes nothing', async () => {
  const path = releasedJournal();
  const before = contentsOf(path);
  const child = await startChild();
  void child.call('dieMigrating', path);
  expect(await child.exited).toEqual([null, 'SIGKILL']);
  expect(contentsOf(path)).toEqual(before);
  open(path);
  expectMigrated(path, before);
});

test('a migration that fails half way changes nothing', () => {
  const path = releasedJournal();
  connect(path).exec('CREATE INDEX call_keys_by_session ON claims (holder)');
  const before = contentsOf(path);
  expect(() => open(path)).toThrow('call_keys_by_session already exists');
  expect(contentsOf(path)).toEqual(before);
});

test('a backup migrates neither the journal nor its copy', async () => {
  const [path, backup] = [releasedJournal(), newPath()];
  const before = contentsOf(path);
  expect(await backUpJournal(path, backup)).toMatchObject({ format: 1, leaves: 0 });
  expect(contentsOf(path)).toEqual(before);
  expect(contentsOf(backup)).toMatchObject({ format: 1, rows: before.rows });
});

test.each(['backup', 'plain copy'])('a %s of a released journal is restored', async (kind) => {
  const [released, path] = [releasedJournal(), newPath()];
  const before = contentsOf(released);
  const backup = kind === 'backup' ? newPath() : releasedJournal();
  if (kind === 'backup') await backUpJournal(released, backup);
  const journal = open(path);
  const replacedSecret = await journal.totals.secret();
  expect(await restoreJournal(path, backup)).toMatchObject({ format: 1 });
  expectMigrated(path, before);
  expect(await journal.totals.secret()).not.toEqual(replacedSecret);
  expect(await journal.totals.secret()).toEqual(await open(path).totals.secret());
  expect((await journal.log.head()).hold.reason).toContain('restored');
});
