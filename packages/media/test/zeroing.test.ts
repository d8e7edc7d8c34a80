import { afterEach, expect, test, vi } from 'vitest';
import { RequestToolMediaStore } from '../src/index.ts';
import { codeOf, paddedPng } from './images.ts';
import { begin, savedSnapshot } from './stores.ts';

const IMAGE = paddedPng(1234);

afterEach(() => vi.restoreAllMocks());

/** The store never shows its copies, so they are caught as they are allocated. */
function watchCopies() {
  const { mock } = vi.spyOn(Buffer, 'alloc');
  return () =>
    mock.results
      .filter(({ value }) => value.length === IMAGE.length)
      .map(({ value }) => (value.some(Boolean) ? 'held' : 'zeroed'));
}

test.for([
  ['finish', (execution, first) => execution.finish([first]), ['held', 'zeroed']],
  ['a refused finish', (execution, first) => execution.finish([first, 7]), ['zeroed', 'zeroed']],
  ['close', (execution) => execution.close(), ['zeroed', 'zeroed']],
  [
    'dispose',
    (execution, first) => {
      execution.finish([first]);
      execution.store.dispose();
    },
    ['zeroed', 'zeroed'],
  ],
])("%s zeroes what it removes, and not the caller's bytes", async ([, end, expected]) => {
  const copies = watchCopies();
  const execution = begin();
  const first = await execution.write(IMAGE);
  await execution.write(IMAGE);
  expect(copies()).toEqual(['held', 'held']);
  await codeOf(() => end(execution, first));
  expect(copies()).toEqual(expected);
  expect(IMAGE).toEqual(paddedPng(1234));
});

test('an invalid image is zeroed', async () => {
  const copies = watchCopies();
  await expect(begin().write(Buffer.from(IMAGE).fill(1, 99, 100))).rejects.toThrow('checksum');
  expect(copies()).toEqual(['zeroed']);
});

test('writes that lose a race with the limit or with dispose are zeroed', async () => {
  const copies = watchCopies();
  const { store, write } = begin();
  await Promise.allSettled(Array.from({ length: 5 }, () => write(IMAGE)));
  expect(copies().sort()).toEqual(['held', 'held', 'held', 'held', 'zeroed']);
  const late = begin(store, 'b').write(IMAGE);
  store.dispose();
  await expect(late).rejects.toThrow('ended');
  expect(copies()).toEqual(Array(6).fill('zeroed'));
});

test('a failed restore zeroes the bad image and those before it', async () => {
  const snapshot = await savedSnapshot(IMAGE, IMAGE);
  snapshot.images[1].reference.width++;
  const copies = watchCopies();
  await expect(new RequestToolMediaStore().restore(snapshot)).rejects.toThrow('dimensions');
  expect(copies()).toEqual(['zeroed', 'zeroed']);
});

test('of two racing restores the loser is zeroed at once, and the winner on dispose', async () => {
  const snapshot = await savedSnapshot(IMAGE);
  const copies = watchCopies();
  const store = new RequestToolMediaStore();
  await Promise.allSettled([store.restore(snapshot), store.restore(snapshot)]);
  expect(copies().sort()).toEqual(['held', 'zeroed']);
  store.dispose();
  expect(copies()).toEqual(['zeroed', 'zeroed']);
});
