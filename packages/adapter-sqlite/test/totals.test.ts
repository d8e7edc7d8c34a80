import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUpJournal } from '../src/index.ts';
import { charge, commit, connect, KEY, newPath, ONE, open } from './scratch.ts';

const WINDOW = [{ totalId: KEY, since: 0 }];

test('a backup has the totals and their secret, and another journal has its own', async () => {
  const [path, backup] = [newPath(), newPath()];
  const journal = open(path);
  await (await journal.claim(ONE)).append({ ...commit(1), charges: [charge('a')] });
  await backUpJournal(path, backup);
  const { totals } = open(backup);
  expect(await totals.sums(WINDOW)).toEqual([1n]);
  expect(await totals.secret()).toEqual(await journal.totals.secret());
  expect(await totals.secret()).not.toEqual(await open().totals.secret());
});

test("a deleted session's charge keeps nothing of its id", async () => {
  const path = newPath();
  const journal = open(path);
  const claim = await journal.claim('ada-lovelace');
  await claim.append({ ...commit(1), charges: [charge('a')] });
  await claim.deleteSession();
  expect(await journal.totals.sums(WINDOW)).toEqual([1n]);
  await journal.close();
  expect(readFileSync(path).includes('ada-lovelace')).toBe(false);
});

test('a commit prunes a bounded number of charges, and a total goes with its last', async () => {
  const path = newPath();
  const other = connect(path);
  const counts = () =>
    ['charges', 'totals'].map((table) => other.prepare(`SELECT * FROM ${table}`).all().length);
  // Each as a process of its own, since one that makes a single charge must prune too.
  const append = async (id, charges) =>
    (await open(path).claim(id)).append({ ...commit(1), charges });
  const old = Array.from({ length: 6 }, (_, index) =>
    charge(`old ${index}`, { totalId: String(index).padStart(64, '0'), until: 2 }),
  );
  await append('old', old);
  await append('first', [charge('a', { at: 4_000_000 })]);
  expect(counts()).toEqual([3, 3]);
  await append('second', [charge('b', { at: 4_000_000 })]);
  expect(counts()).toEqual([2, 1]);
});
