import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { RequestToolMediaStore, validateToolImage } from '../src/index.ts';
import { chunk, codeOf, idat, IEND, ihdr, paddedPng, PNG, pngOf } from './images.ts';
import { FORMATS, noisy } from './pictures.ts';
import { referencesIn, savedSnapshot } from './stores.ts';

const seed = 20_260_412;

/** A few splices, which overwrite, insert, delete or cut short. */
const mutationsOf = (original) =>
  fc
    .array(
      fc.tuple(
        fc.nat(original.length),
        fc.constantFrom(0, 1, 1, 1, 4, Infinity),
        fc.array(fc.nat(255), { maxLength: 2 }),
      ),
      { minLength: 1, maxLength: 3 },
    )
    .map((splices) =>
      Buffer.from(
        splices.reduce((bytes, [at, cut, put]) => bytes.toSpliced(at, cut, ...put), [...original]),
      ),
    );

async function codesOver(files, mimeType, numRuns, onPass = async (bytes) => void bytes) {
  const codes = new Set();
  const property = fc.asyncProperty(files, async (bytes) => {
    const code = await codeOf(() => validateToolImage(bytes, mimeType));
    expect(code).toMatch(/^(passed|tool_image_\w+)$/);
    if (code === 'passed') await onPass(bytes);
    codes.add(code);
  });
  await fc.assert(property, { seed, numRuns });
  return [...codes];
}

test('a mutated PNG never passes, and always gets a code', async () => {
  const original = await noisy(9, 7).png({ progressive: true }).toBuffer();
  const changed = mutationsOf(original).filter((bytes) => !bytes.equals(original));
  expect(await codesOver(changed, 'image/png', 1000)).not.toContain('passed');
});

test('a PNG mutated under true checksums gets a code, or else decodes', async () => {
  const [header, data] = [ihdr(), idat()].map((whole) => whole.subarray(8, -4));
  const files = fc.oneof(
    mutationsOf(header).map((bytes) => pngOf(chunk('IHDR', bytes), idat(), IEND)),
    mutationsOf(data).map((bytes) => pngOf(ihdr(), chunk('IDAT', bytes), IEND)),
    mutationsOf([0, 1, 2, 0, 3, 4]).map((rows) => pngOf(ihdr(), idat(rows), IEND)),
  );
  const decode = async (bytes) => void (await sharp(bytes, { failOn: 'error' }).raw().toBuffer());
  expect((await codesOver(files, 'image/png', 2000, decode)).sort()).toEqual([
    'passed',
    'tool_image_dimensions_invalid',
    'tool_image_png_format_unsupported',
    'tool_image_png_invalid',
  ]);
});

test.for(FORMATS)('a mutated %s passes or gets a code', async (format) => {
  const files = mutationsOf(await noisy(16, 12).toFormat(format).toBuffer());
  expect(await codesOver(files, `image/${format}`, 250)).toContain('tool_image_invalid');
});

function pathsIn(value) {
  if (typeof value !== 'object') return [];
  return Object.keys(value).flatMap((key) => [
    [key],
    ...pathsIn(value[key]).map((path) => [key, ...path]),
  ]);
}

test('a mutated snapshot is restored exactly, or refused with the store left empty', async () => {
  const original = await savedSnapshot(PNG, paddedPng(100), paddedPng(101));
  const edits = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }).map((value) => () => value),
    fc.constant(() => undefined),
    fc.tuple(fc.nat(140), fc.constantFrom(...'0aAg=-_+/ é')).map(([at, put]) => (old) => {
      if (typeof old === 'number') return old + at - 70;
      return typeof old === 'string' ? old.slice(0, at) + put + old.slice(at + 1) : [old];
    }),
  );
  const codes = new Set();
  const places = fc.constantFrom(...pathsIn(original));
  const property = fc.asyncProperty(places, edits, async (path, edit) => {
    const snapshot = structuredClone(original);
    const parent = path.slice(0, -1).reduce((value, key) => value[key], snapshot);
    parent[path.at(-1)] = edit(parent[path.at(-1)]);

    const store = new RequestToolMediaStore();
    const code = await codeOf(() => store.restore(snapshot));
    codes.add(code);
    if (code !== 'passed') return void expect(referencesIn(store)).toEqual([]);
    expect(store.snapshot()).toEqual(snapshot);
    for (const [index, { reference, data }] of snapshot.images.entries()) {
      expect(data).toBe(original.images[index].data);
      expect(reference).toEqual({ ...original.images[index].reference, id: reference.id });
    }
  });
  await fc.assert(property, { seed, numRuns: 1000 });
  expect([...codes].sort()).toEqual(['passed', 'tool_media_snapshot_invalid']);
});
