import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { RequestToolMediaStore } from '../src/index.ts';
import { codeOf, MEBI, paddedPng, PNG, SVG } from './images.ts';
import { noisy } from './pictures.ts';
import { begin, OTHER_FIELDS, ownerNamed, referencesIn, savedSnapshot } from './stores.ts';

const malformed = (reference) => [
  null,
  reference.id,
  { ...reference, kind: 'tool_image_v2' },
  { ...reference, id: '../image' },
  { ...reference, width: 1.5 },
  { ...reference, sha256: undefined },
  { ...reference, path: '/image.png' },
];

describe('writeImage', () => {
  test('returns frozen evidence, with a new id each time', async () => {
    const { write } = begin();
    const reference = await write();
    expect(reference).toStrictEqual({
      kind: 'tool_image_v1',
      id: expect.stringMatching(/^image-[\da-f-]{36}$/),
      mimeType: 'image/png',
      width: 2,
      height: 2,
      size: PNG.length,
      sha256: createHash('sha256').update(PNG).digest('hex'),
    });
    expect(Object.isFrozen(reference)).toBe(true);
    expect((await write()).id).not.toBe(reference.id);
  });

  test('copies the bytes before it first waits', async () => {
    const { store, owner, write } = begin();
    const bytes = Buffer.from(PNG);
    const writing = write(bytes);
    bytes.fill(1);
    expect(store.resolve(owner, await writing)).toBe(PNG.toString('base64'));
  });

  test('records the type in its plain form', async () => {
    const reference = await begin().write(await noisy(5, 4).jpeg().toBuffer(), 'IMAGE/JPEG');
    expect(reference).toMatchObject({ mimeType: 'image/jpeg', width: 5, height: 4 });
  });

  test('refuses a bad image by its code, and goes on', async () => {
    const { store, write, writer } = begin();
    expect(await codeOf(() => write(SVG))).toBe('tool_image_png_invalid');
    expect(await codeOf(() => write(PNG.subarray(0, -1)))).toBe('tool_image_png_invalid');
    expect(await codeOf(() => write(Buffer.alloc(65 * MEBI)))).toBe('tool_image_size_invalid');
    expect(await codeOf(() => writer.writeImage())).toBe('tool_image_mime_unsupported');
    const written = await Promise.all([write(), write(), write(), write()]);
    expect(new Set(referencesIn(store))).toEqual(new Set(written));
  });

  describe.for([
    ['abort', (execution) => execution.abort(), 'tool_media_execution_closed'],
    ['close', (execution) => execution.close(), 'tool_media_execution_closed'],
    ['finish', (execution) => execution.finish(), 'tool_media_execution_closed'],
    ['dispose', (execution) => execution.store.dispose(), 'tool_media_request_closed'],
  ])('and %s', ([name, end, code]) => {
    test('is refused afterwards, before the image is looked at', async () => {
      const execution = begin();
      end(execution);
      expect(await codeOf(() => execution.write(SVG))).toBe(code);
    });

    test('is refused if it was still validating', async () => {
      const execution = begin();
      const writing = execution.write();
      end(execution);
      expect(await codeOf(() => writing)).toBe(code);
      if (name !== 'dispose') expect(referencesIn(execution.store)).toEqual([]);
    });
  });
});

describe('the limits', () => {
  test('admit four images an execution, however many race', async () => {
    const { store, write } = begin();
    const codes = await Promise.all(Array.from({ length: 6 }, () => codeOf(write)));
    expect(codes.sort()).toEqual([
      ...Array(4).fill('passed'),
      ...Array(2).fill('tool_media_execution_limit'),
    ]);
    expect(await codeOf(() => write(PNG.subarray(0, -1)))).toBe('tool_media_execution_limit');
    expect(await codeOf(begin(store, 'b').write)).toBe('passed');
  });

  test('are not reset by beginning the same execution again', async () => {
    const { store, write, finish } = begin();
    finish(await Promise.all([write(), write(), write(), write()]));
    expect(await codeOf(begin(store).write)).toBe('tool_media_execution_limit');
  });

  test('admit exactly 64 MiB a request, however many race, and free what is wiped', async () => {
    const store = new RequestToolMediaStore();
    const eighth = paddedPng(8 * MEBI);
    const executions = Array.from({ length: 9 }, (_, index) => begin(store, `${index}`));
    const codes = await Promise.all(executions.map(({ write }) => codeOf(() => write(eighth))));
    expect(codes.toSorted()).toEqual([...Array(8).fill('passed'), 'tool_media_request_limit']);

    const late = begin(store, 'late');
    expect(await codeOf(late.write)).toBe('tool_media_request_limit');
    executions[codes.indexOf('passed')].close();
    expect(await codeOf(() => late.write(eighth))).toBe('passed');
  });
});

describe('beginExecution', () => {
  test('keeps an execution to one call', async () => {
    const { store, owner, write } = begin();
    const stranger = { ...owner, callId: 'another' };
    const { writer } = store.beginExecution(stranger);
    await write();
    const writeAsStranger = () => writer.writeImage({ bytes: PNG, mimeType: 'image/png' });
    expect(await codeOf(writeAsStranger)).toBe('tool_media_execution_mismatch');
    expect(await codeOf(() => store.beginExecution(stranger))).toBe(
      'tool_media_execution_mismatch',
    );
  });

  test('needs both ids', async () => {
    for (const owner of [undefined, { callId: 'a' }, { callId: '', executionId: 'a' }]) {
      expect(await codeOf(() => new RequestToolMediaStore().beginExecution(owner))).toBe(
        'tool_media_execution_mismatch',
      );
    }
  });

  test('copies the owner', async () => {
    const { store, owner, write } = begin();
    owner.callId = 'changed';
    expect(store.ownerOf(owner.executionId, await write())).toEqual(ownerNamed('a'));
  });
});

describe('finish', () => {
  test('keeps what it is given, in that order, and a later close leaves it', async () => {
    const { store, write, finish, close } = begin();
    const [first, , third] = [await write(), await write(), await write()];
    const kept = finish([{ ...third }, first]);
    close();
    expect(kept).toEqual([third, first]);
    expect([kept, ...kept].every(Object.isFrozen)).toBe(true);
    expect(referencesIn(store)).toEqual([first, third]);
    expect(await codeOf(() => finish([]))).toBe('tool_media_execution_closed');
    expect(referencesIn(store)).toEqual([first, third]);
  });

  test('keeps all of its own images when given no list, and a later close leaves them', async () => {
    const { store, write, finish, close } = begin();
    const [first, other, second] = [await write(), await begin(store, 'b').write(), await write()];
    expect(finish()).toEqual([first, second]);
    close();
    expect(referencesIn(store)).toEqual([first, other, second]);
  });

  test('keeps nothing when given an empty list, and leaves other executions alone', async () => {
    const { store, write, finish } = begin();
    await write();
    const other = await begin(store, 'b').write();
    expect(finish([])).toEqual([]);
    expect(referencesIn(store)).toEqual([other]);
  });

  test('still keeps the images of a call that completed as it was cancelled', async () => {
    const { write, finish, abort } = begin();
    const reference = await write();
    abort();
    expect(finish([reference])).toEqual([reference]);
  });

  async function refusal(listOf) {
    const { store, write, finish } = begin();
    const foreign = await begin(store, 'b').write();
    const [good, own] = [await write(), await write()];
    const code = await codeOf(() => finish(listOf(good, own, foreign)));
    expect(referencesIn(store)).toEqual([foreign]);
    expect(await codeOf(write)).toBe('tool_media_execution_closed');
    return code;
  }

  test('closes and keeps nothing if a reference is malformed or repeated', async () => {
    const lists = [
      ...malformed({}).map((_, index) => (good, own) => [good, malformed(own)[index]]),
      (good) => [good, good],
      (good) => good,
      () => null,
    ];
    for (const list of lists) expect(await refusal(list)).toBe('tool_media_reference_invalid');
  });

  test("closes and keeps nothing if a reference is altered or another's", async () => {
    const lists = [
      ...OTHER_FIELDS.map((field) => (good, own) => [good, { ...own, ...field }]),
      (good, _, foreign) => [good, foreign],
    ];
    for (const list of lists) expect(await refusal(list)).toBe('tool_media_execution_mismatch');
  });
});

describe('release', () => {
  test('lets a job write far more than the store holds, and keep its newest', async () => {
    const store = new RequestToolMediaStore();
    const screenshot = paddedPng(8 * MEBI);
    const kept = [];
    for (let step = 0; step < 12; step++) {
      while (store.freeBytes < screenshot.length) store.release(kept.shift().owner);
      const { owner, write, finish } = begin(store, `${step}`);
      kept.push({ owner, reference: await write(screenshot) });
      finish();
    }
    expect(kept).toHaveLength(8);
    expect(store.freeBytes).toBe(0);
    for (const { owner, reference } of kept) store.release(owner, reference);
    expect(store.freeBytes).toBe(64 * MEBI);
  });

  test('gives an open execution its place back, and its finish leaves the image out', async () => {
    const { store, owner, write, finish } = begin();
    const [first, ...rest] = [await write(), await write(), await write(), await write()];
    store.release(owner, first);
    const fifth = await write();
    expect(finish()).toEqual([...rest, fifth]);
    expect(await codeOf(() => store.resolve(owner, first))).toBe(
      'tool_media_reference_unavailable',
    );
    expect(store.freeBytes).toBe(64 * MEBI - 4 * PNG.length);
  });

  test('takes a restored image too', async () => {
    const store = new RequestToolMediaStore();
    const snapshot = await savedSnapshot(PNG, PNG);
    await store.restore(snapshot);
    const [first, second] = snapshot.images;
    store.release(first.owner, first.reference);
    expect(referencesIn(store)).toEqual([second.reference]);
  });

  test("wipes nothing that is another's, or that is named wrongly", async () => {
    const { store, owner, write } = begin();
    const reference = await write();
    const release = (...given) => codeOf(() => store.release(...given));
    const unavailable = 'tool_media_reference_unavailable';
    expect(await release(ownerNamed('b'))).toBe('passed');
    expect(await release(ownerNamed('b'), reference)).toBe(unavailable);
    for (const field of OTHER_FIELDS)
      expect(await release(owner, { ...reference, ...field })).toBe(unavailable);
    for (const claim of malformed(reference))
      expect(await release(owner, claim)).toBe('tool_media_reference_invalid');
    for (const by of [undefined, reference, { ...owner, callId: 'b' }])
      expect(await release(by)).toBe('tool_media_execution_mismatch');
    expect(referencesIn(store)).toEqual([reference]);
  });
});

test('resolve serves only the owner, and only an exact reference', async () => {
  const { store, owner, write } = begin();
  const reference = await write();
  const resolve = (by, claim, from = store) => codeOf(() => from.resolve(by, claim));
  const unavailable = 'tool_media_reference_unavailable';

  expect(store.resolve({ ...owner }, { ...reference })).toBe(PNG.toString('base64'));
  for (const by of [{ ...owner, callId: 'b' }, { ...owner, executionId: 'b' }, undefined]) {
    expect(await resolve(by, reference)).toBe(unavailable);
  }
  for (const field of OTHER_FIELDS) {
    expect(await resolve(owner, { ...reference, ...field })).toBe(unavailable);
  }
  expect(await resolve(owner, reference, new RequestToolMediaStore())).toBe(unavailable);
  for (const claim of malformed(reference)) {
    expect(await resolve(owner, claim)).toBe('tool_media_reference_invalid');
  }
});

test('ownerOf names the owner, and any miss is a mismatch', async () => {
  const { store, owner, write, close } = begin();
  const reference = await write();
  const miss = async (executionId, claim) =>
    expect(await codeOf(() => store.ownerOf(executionId, claim))).toBe(
      'tool_media_execution_mismatch',
    );

  expect(store.ownerOf(owner.executionId, reference)).toEqual(owner);
  await miss('another', reference);
  for (const field of OTHER_FIELDS) await miss(owner.executionId, { ...reference, ...field });
  for (const claim of malformed(reference)) await miss(owner.executionId, claim);
  close();
  await miss(owner.executionId, reference);
});

test('after dispose every call fails, but cleaning up again is harmless', async () => {
  const { store, owner, write, finish, close } = begin();
  const reference = await write();
  const snapshot = store.snapshot();
  store.dispose();
  for (const call of [
    () => store.beginExecution(ownerNamed('b')),
    () => store.resolve(owner, reference),
    () => store.ownerOf(owner.executionId, reference),
    () => store.release(owner),
    () => store.snapshot(),
    () => store.restore(snapshot),
    () => finish([reference]),
  ]) {
    expect(await codeOf(call)).toBe('tool_media_request_closed');
  }
  expect(await codeOf(close)).toBe('passed');
  expect(await codeOf(() => store.dispose())).toBe('passed');
});
