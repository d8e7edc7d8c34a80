import { readFileSync } from 'node:fs';
import { testData } from '@tollgate/presets/test-data';
import { describe, expect, test } from 'vitest';
import { validateToolImage } from '../../src/index.ts';
import { sniffImageType } from '../../src/internal.ts';
import { codeOf } from '../images.ts';

const read = (...path) => readFileSync(testData(...path));
const expectations = (folder) => Object.entries(JSON.parse(`${read(folder, 'expected.json')}`));

describe('PngSuite', () => {
  const files = expectations('pngsuite');
  const valid = files.filter(([, expected]) => expected.valid);
  const corrupt = files.filter(([, expected]) => !expected.valid);
  const validate = (name) => validateToolImage(read('pngsuite', 'png', name), 'image/png');

  test('is complete', () => {
    expect([valid.length, corrupt.length]).toEqual([161, 14]);
  });

  test.for(valid)('%s passes with its size', async ([name, { width, height }]) => {
    expect(await validate(name)).toEqual({ width, height, mimeType: 'image/png' });
  });

  test.for(corrupt)('%s is refused', async ([name]) => {
    expect(await codeOf(() => validate(name))).toBe('tool_image_png_invalid');
  });
});

test.for(expectations('images'))('%s passes whole, and not halved', async ([name, expected]) => {
  const { mime: mimeType, width, height } = expected;
  const bytes = read('images', name);
  expect(sniffImageType(bytes)).toBe(mimeType);
  expect(await validateToolImage(bytes, mimeType)).toEqual({ width, height, mimeType });
  const half = bytes.subarray(0, bytes.length >> 1);
  expect(await codeOf(() => validateToolImage(half, mimeType))).toBe('tool_image_invalid');
});
