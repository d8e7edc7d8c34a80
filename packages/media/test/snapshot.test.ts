import { createHash, randomUUID } from 'node:crypto';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { RequestToolMediaStore } from '../src/index.ts';
import { codeOf, MEBI, paddedPng, PNG } from './images.ts';
import { begin, ownerNamed, referencesIn, savedSnapshot } from './stores.ts';

afterEach(() => vi.restoreAllMocks());

// Its base64 ends in "==", after a digit with four unused bits.
const PADDED = paddedPng(100);

const copies = (entry, count, ownerOf) =>
  Array.from({ length: count }, (_, index) => ({
    ...entry,
    owner: ownerOf(index),
    reference: { ...entry.reference, id: `image-${randomUUID()}` },
  }));

async function expectRefusal(snapshot, cause) {
  const store = new RequestToolMediaStore();
  await expect(store.restore(snapshot)).rejects.toMatchObject({
    code: 'tool_media_snapshot_invalid',
    message: expect.stringContaining(cause),
  });
  expect(referencesIn(store)).toEqual([]);
  return store;
}

test('a snapshot is frozen throughout, and outlives its store', async () => {
  const { store, owner, write } = begin();
  const reference = await write();
  const snapshot = store.snapshot();
  store.dispose();
  expect(snapshot).toStrictEqual({
    kind: 'request_tool_media_v1',
    images: [{ owner, reference, data: PNG.toString('base64') }],
  });
  const [image] = snapshot.images;
  const parts = [snapshot, snapshot.images, image, image.owner, image.reference];
  expect(parts.every(Object.isFrozen)).toBe(true);
});

test('a restored store serves the same images, and gives the same snapshot', async () => {
  const snapshot = await savedSnapshot(PNG, PADDED);
  const store = new RequestToolMediaStore();
  await store.restore(snapshot);
  expect(store.snapshot()).toEqual(snapshot);
  for (const { owner, reference, data } of snapshot.images) {
    expect(store.resolve(store.ownerOf(owner.executionId, reference), reference)).toBe(data);
  }
  const [{ owner, reference }] = store.snapshot().images;
  expect([owner, reference].every(Object.isFrozen)).toBe(true);
});

test('restored images count against both limits', async () => {
  const snapshot = await savedSnapshot(paddedPng(8 * MEBI));
  snapshot.images = copies(snapshot.images[0], 8, (index) => ownerNamed(index >> 2));
  const store = new RequestToolMediaStore();
  await store.restore(snapshot);
  expect(await codeOf(begin(store, '0').write)).toBe('tool_media_execution_limit');
  expect(await codeOf(begin(store, 'new').write)).toBe('tool_media_request_limit');
});

test('a store that holds an image refuses even an empty snapshot', async () => {
  const { store, write } = begin();
  const empty = store.snapshot();
  await store.restore(empty);
  const reference = await write();
  expect(await codeOf(() => store.restore(empty))).toBe('tool_media_restore_not_empty');
  expect(referencesIn(store)).toEqual([reference]);
});

describe('before anything is decoded, restore refuses', () => {
  const last = (change) => (snapshot) => change(snapshot.images.at(-1), snapshot.images);
  const large = (entry) => ({
    reference: { ...entry.reference, size: 9 * MEBI },
    data: 'A'.repeat(12 * MEBI),
  });

  test.for([
    ['another kind', (snapshot) => (snapshot.kind = 'request_tool_media_v2'), 'well-formed'],
    ['no list', (snapshot) => (snapshot.images = {}), 'well-formed'],
    ['an unknown key', last((entry) => (entry.path = 'a.png')), 'well-formed'],
    ['no call', last((entry) => delete entry.owner.callId), 'well-formed'],
    ['a malformed reference', last((entry) => (entry.reference.width = -2)), 'well-formed'],
    ['an image over 10 MiB', last((entry) => (entry.reference.size = 11 * MEBI)), 'well-formed'],
    ['a repeated id', last((entry, images) => images.push(entry)), 'twice'],
    [
      'two calls in an execution',
      last((entry, [first]) => (entry.owner.executionId = first.owner.executionId)),
      'one call',
    ],
    [
      'five images in an execution',
      last((entry, images) => images.push(...copies(entry, 4, () => entry.owner))),
      'at most 4',
    ],
    [
      'over 64 MiB',
      last((entry, images) => images.push(...copies(large(entry), 8, ownerNamed))),
      'at most 64 MiB',
    ],
    ['a line break', last((entry) => (entry.data += '\n')), 'wrong length'],
    ['no padding', last((entry) => (entry.data = entry.data.slice(0, -2))), 'wrong length'],
  ])('%s', async ([, damage, cause]) => {
    const snapshot = await savedSnapshot(PNG, PADDED);
    damage(snapshot);
    const digest = vi.spyOn(crypto.subtle, 'digest');
    const store = await expectRefusal(snapshot, cause);
    expect(digest).not.toHaveBeenCalled();
    await store.restore(await savedSnapshot(PNG));
    expect(digest).toHaveBeenCalled();
  });

  test.for([undefined, null, 'text', 7])('%j', (value) => expectRefusal(value, 'well-formed'));
});

describe('a fault in the last image leaves the store empty and usable', () => {
  const broken = Buffer.from(PADDED).fill(1, 50, 51);

  test.for([
    ['unused bits set', (entry) => (entry.data = entry.data.replace(/g==$/, 'h==')), 'canonical'],
    ['a space', (entry) => (entry.data = ` ${entry.data.slice(0, -1)}`), 'canonical'],
    ['another size', (entry) => entry.reference.size++, 'stated size'],
    ['other bytes', (entry) => (entry.data = broken.toString('base64')), 'hash'],
    [
      'a broken image with a true hash',
      (entry) => {
        entry.data = broken.toString('base64');
        entry.reference.sha256 = createHash('sha256').update(broken).digest('hex');
      },
      'not a valid image',
    ],
    ['another type', (entry) => (entry.reference.mimeType = 'image/gif'), 'not a valid image'],
    ['another width', (entry) => entry.reference.width++, 'dimensions'],
    ['another height', (entry) => entry.reference.height++, 'dimensions'],
  ])('%s', async ([, damage, cause]) => {
    const intact = await savedSnapshot(PNG, PADDED);
    const snapshot = structuredClone(intact);
    damage(snapshot.images[1]);
    const store = await expectRefusal(snapshot, cause);
    await store.restore(intact);
    expect(store.snapshot()).toEqual(intact);
  });
});

describe('while a restore is validating', () => {
  test('none of it shows, and changes to the snapshot do not reach it', async () => {
    const snapshot = await savedSnapshot(PNG, paddedPng(4 * MEBI));
    const references = snapshot.images.map(({ reference }) => ({ ...reference }));
    const store = new RequestToolMediaStore();
    const restoring = store.restore(snapshot);
    snapshot.images[1].reference.width = 9;
    const counts = new Set();
    let ticker = setImmediate(function tick() {
      counts.add(referencesIn(store).length);
      ticker = setImmediate(tick);
    });
    await restoring;
    clearImmediate(ticker);
    expect([...counts]).toEqual([0]);
    expect(referencesIn(store)).toEqual(references);
  });

  test('a second restore may race it, and exactly one wins', async () => {
    const snapshots = [await savedSnapshot(PNG, PNG), await savedSnapshot(PADDED, PADDED)];
    const store = new RequestToolMediaStore();
    const codes = await Promise.all(snapshots.map((each) => codeOf(() => store.restore(each))));
    expect(codes.toSorted()).toEqual(['passed', 'tool_media_restore_not_empty']);
    expect(store.snapshot()).toEqual(snapshots[codes.indexOf('passed')]);
  });

  test('a write that lands first defeats it', async () => {
    const snapshot = await savedSnapshot(PNG);
    const { store, write } = begin();
    const hashed = crypto.subtle.digest('SHA-256', PNG);
    let writing;
    vi.spyOn(crypto.subtle, 'digest').mockImplementationOnce(async () => {
      await (writing = write());
      return hashed;
    });
    expect(await codeOf(() => store.restore(snapshot))).toBe('tool_media_restore_not_empty');
    expect(referencesIn(store)).toEqual([await writing]);
  });

  test('dispose defeats it', async () => {
    const store = new RequestToolMediaStore();
    const restoring = store.restore(await savedSnapshot(PNG));
    store.dispose();
    expect(await codeOf(() => restoring)).toBe('tool_media_request_closed');
  });
});
