import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUpJournal } from '../src/index.ts';
import { charge, commit, connect, KEY, newPath, ONE, open } from './scratch.ts';

const WINDOW = [{ totalId: KEY, since: 0 }];

test('a backup has the totals and their secret, and another journal has its own', async () => {
  const [path, backup] = [newPath(), newPath()];
  const journal = open(path);
  await (await journal.claim(ONE)).append({ ...commit(1), charges: [charge('a')] });
  backUpJournal(path, backup);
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

test('a charge prunes only a few others, and a total goes with its last', async () => {
  const path = newPath();
  const claim = await open(path).claim(ONE);
  const other = connect(path);
  const counts = () =>
    ['charges', 'totals'].map((table) => other.prepare(`SELECT * FROM ${table}`).all().length);
  const old = [...'123456'].map((digit) => charge(digit, { totalId: digit.repeat(64), until: 2 }));
  await claim.append({ ...commit(1), charges: old });
  await claim.append({ ...commit(2), charges: [charge('a', { at: 4_000_000 })] });
  expect(counts()).toEqual([3, 3]);
  await claim.append({ ...commit(3), charges: [charge('b', { at: 4_000_000 })] });
  expect(counts()).toEqual([2, 1]);
});
