import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { commit, connect, entry, newPath, ONE, open } from './scratch.ts';

const PAGE = 4096;
const terms = Array.from({ length: 2000 }, (_, index) => `term${index * 7919}`);

/** FTS5 reads this page only when it writes its changes out, which it leaves to the commit. */
async function withZeroedTerms() {
  const [sound, path] = [newPath(), newPath()];
  const journal = open(sound);
  await (await journal.claim(ONE)).append({ ...commit(1), release: true });
  const [mark] = await journal.index.marks({ limit: 1 });
  const put = [{ key: 'key', time: 1, terms, body: 'private' }];
  await journal.index.write([{ mark, keepsMark: true, remove: [], put }]);
  await journal.close();
  const leaves = `SELECT pageno FROM dbstat WHERE name = 'index_terms_data' AND pagetype = 'leaf' ORDER BY path`;
  const { pageno } = connect(sound).prepare(leaves).all().at(-2);
  fs.writeFileSync(path, fs.readFileSync(sound).fill(0, (pageno - 1) * PAGE, pageno * PAGE));
  fs.copyFileSync(`${sound}.key`, `${path}.key`);
  return { path, journal: open(path) };
}

test('damaged terms fail no other write of the same transaction', async () => {
  const { journal } = await withZeroedTerms();
  const [mark] = await journal.index.marks({ limit: 1 });
  const [indexed, sent] = await Promise.allSettled([
    journal.index.write([{ mark, remove: 'all', put: [] }]),
    journal.send('other', entry(1)),
  ]);
  expect(indexed.reason).toMatchObject({ code: 'journal_corrupt', commit: 'not_committed' });
  expect(sent.value).toBe(true);
});

test('damaged terms keep no session from being deleted', async () => {
  const { path, journal } = await withZeroedTerms();
  expect(await (await journal.claim(ONE)).deleteSession()).toBe(true);
  await journal.scrub();
  expect(fs.readFileSync(path).includes('private')).toBe(false);
});

test.each([
  ['outbox', async (journal) => (await journal.claim(ONE)).deleteSession()],
  ['outbox_subscriptions', (journal) => journal.outbox.subscriptions()],
])('a damaged table %s is replaced by whatever meets it', async (table, meet) => {
  const [sound, path] = [newPath(), newPath()];
  const subscription = { name: 'chat', types: ['ended'], since: 0, lapsesAt: 9 };
  const before = open(sound);
  await before.outbox.subscribe(subscription);
  await (await before.claim(ONE)).append({ ...commit(1), release: true });
  const [mark] = await before.index.marks({ limit: 1 });
  const messages = [{ id: 'a', type: 'ended', sequence: 1, time: 1, body: 'private' }];
  await before.index.write([
    { mark, remove: [], put: [], announcement: { messages, queuedAt: 1 } },
  ]);
  await before.close();
  const { rootpage } = connect(sound)
    .prepare('SELECT * FROM sqlite_schema WHERE name = ?')
    .get(table);
  const start = (rootpage - 1) * PAGE;
  fs.writeFileSync(path, fs.readFileSync(sound).fill(0, start, start + 8));
  fs.copyFileSync(`${sound}.key`, `${path}.key`);

  const journal = open(path);
  await meet(journal);
  await journal.outbox.subscribe(subscription);
  expect(await journal.outbox.backlogs()).toEqual([{ name: 'chat', count: 0 }]);
  await journal.scrub();
  await journal.close();
  expect(fs.readFileSync(path).includes('private')).toBe(false);
});
