import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { validateToolImage } from '../src/index.ts';
import { blankPng, chunk, codeOf, idat, IEND, ihdr, MEBI, noise } from './images.ts';
import { paddedPng, PNG, pngOf } from './images.ts';
import { noisy } from './pictures.ts';

const check = (bytes) => codeOf(() => validateToolImage(bytes, 'image/png'));
const stream = deflateSync(Buffer.from([0, 1, 2, 0, 3, 4]));
const palette = (bytes = 15) => chunk('PLTE', Buffer.alloc(bytes));
const indexed = ihdr({ colour: 3 });
const note = chunk('tEXt', Buffer.from('a\0b'));
const withHeader = (fields) => pngOf(ihdr(fields), idat(), IEND);
const lastByteFlipped = (bytes) => Buffer.from([...bytes.subarray(0, -1), bytes.at(-1) ^ 1]);

describe('a valid PNG passes', () => {
  test.for(
    Object.entries({
      'with a palette': pngOf(indexed, palette(), idat(), IEND),
      'with a palette that it does not need': pngOf(
        ihdr({ colour: 2 }),
        palette(),
        idat(Buffer.alloc(14)),
        IEND,
      ),
      'with 16-bit samples': pngOf(ihdr({ colour: 6, depth: 16 }), idat(Buffer.alloc(34)), IEND),
      'with unknown ancillary chunks': pngOf(ihdr(), chunk('abCd', [1]), idat(), note, IEND),
      'with empty IDAT chunks': pngOf(ihdr(), chunk('IDAT'), idat(), chunk('IDAT'), IEND),
      'with a byte in each IDAT': pngOf(
        ihdr(),
        ...[...stream].map((b) => chunk('IDAT', [b])),
        IEND,
      ),
      'with unused bytes after the zlib stream': pngOf(
        ihdr(),
        chunk('IDAT', Buffer.concat([stream, Buffer.alloc(2 * MEBI)])),
        IEND,
      ),
      'as a view into a larger array': new Uint8Array([9, 9, ...PNG, 9]).subarray(2, -1),
    }),
  )('%s', async ([, bytes]) => {
    const facts = await validateToolImage(bytes, 'image/png');
    expect(facts).toEqual({ width: 2, height: 2, mimeType: 'image/png' });
  });

  test('interlaced, at every size that leaves a pass empty or partial', async () => {
    for (let width = 1; width <= 9; width++) {
      for (let height = 1; height <= 9; height++) {
        const bytes = await noisy(width, height).png({ progressive: true }).toBuffer();
        expect(await validateToolImage(bytes, 'image/png')).toMatchObject({ width, height });
      }
    }
  });

  test('when several large ones are checked at once, and none is changed', async () => {
    const files = await Promise.all(
      [false, true].map((progressive) => noisy(1500, 1100).png({ progressive }).toBuffer()),
    );
    const copies = files.map((file) => Buffer.from(file));
    expect(await Promise.all(files.map(check))).toEqual(['passed', 'passed']);
    expect(Buffer.concat(files).equals(Buffer.concat(copies))).toBe(true);
  });
});

describe('a damaged PNG is refused, with the cause', () => {
  test.for([
    ['a wrong signature', Buffer.from([0x88, ...PNG.subarray(1)]), 'not image/png'],
    ['a length past the end', pngOf(ihdr(), Buffer.alloc(12, 0xff)), 'cut short'],
    ['a bad CRC on data', pngOf(ihdr(), lastByteFlipped(idat()), IEND), 'checksum'],
    ['a bad CRC on a note', pngOf(ihdr(), lastByteFlipped(note), idat(), IEND), 'checksum'],
    ['a bad CRC on IEND', lastByteFlipped(PNG), 'checksum'],
    ['IHDR second', pngOf(note, ihdr(), idat(), IEND), 'first chunk'],
    ['IHDR twice', pngOf(ihdr(), ihdr(), idat(), IEND), 'second IHDR'],
    ['a short IHDR', pngOf(chunk('IHDR', [0, 0]), idat(), IEND), 'wrong length'],
    ['an unknown colour type', withHeader({ colour: 5 }), 'legal pair'],
    ['4-bit truecolour', withHeader({ colour: 2, depth: 4 }), 'legal pair'],
    ['a 16-bit palette', withHeader({ colour: 3, depth: 16 }), 'legal pair'],
    ['no palette', pngOf(indexed, idat(), IEND), 'palette is missing'],
    ['two palettes', pngOf(indexed, palette(), palette(), idat(), IEND), 'repeated'],
    ['a late palette', pngOf(ihdr({ colour: 2 }), idat(), palette(), IEND), 'too late'],
    ['a palette for grey', pngOf(ihdr(), palette(), idat(), IEND), 'greyscale'],
    ['an empty palette', pngOf(indexed, palette(0), idat(), IEND), 'illegal length'],
    ['a ragged palette', pngOf(indexed, palette(16), idat(), IEND), 'illegal length'],
    ['257 colours', pngOf(indexed, palette(771), idat(), IEND), 'illegal length'],
    ['no IDAT', pngOf(ihdr(), IEND), 'no IDAT'],
    ['scattered IDAT', pngOf(ihdr(), idat(), note, chunk('IDAT'), IEND), 'consecutive'],
    ['no IEND', pngOf(ihdr(), idat()), 'cut short'],
    ['content in IEND', pngOf(ihdr(), idat(), chunk('IEND', [0])), 'not empty'],
    ['a byte after IEND', Buffer.from([...PNG, 0]), 'after its IEND'],
    ['a type of other bytes', pngOf(ihdr(), chunk('A\nb\0'), idat(), IEND), 'four letters'],
    ['one byte too few', pngOf(ihdr(), idat([0, 1, 2, 0, 3]), IEND), 'less pixel data'],
    ['one byte too many', pngOf(ihdr(), idat([0, 1, 2, 0, 3, 4, 0]), IEND), 'more pixel data'],
    ['filter 5', pngOf(ihdr(), idat([4, 1, 2, 5, 3, 4]), IEND), 'unknown filter'],
    ['an empty stream', pngOf(ihdr(), chunk('IDAT'), IEND), /inflate|less pixel data/],
    ['no zlib stream', pngOf(ihdr(), chunk('IDAT', noise(2 * MEBI)), IEND), 'inflate'],
    ['an unended stream', pngOf(ihdr(), chunk('IDAT', stream.subarray(0, -4)), IEND), 'inflate'],
    ['a bad Adler sum', pngOf(ihdr(), chunk('IDAT', lastByteFlipped(stream)), IEND), 'inflate'],
  ])('%s', async ([, bytes, cause]) => {
    const error = await validateToolImage(bytes, 'image/png').catch((thrown) => thrown);
    expect(error.code).toBe('tool_image_png_invalid');
    expect(error.message).toMatch(cause);
  });

  test('cut short at any byte', async () => {
    for (let size = 1; size < PNG.length; size++) {
      expect(await check(PNG.subarray(0, size))).toBe('tool_image_png_invalid');
    }
  });

  test.for([0, 1023, 1024, 2048, 2999])('a bad filter in row %i of 3 MB of pixels', async (row) => {
    const rows = Buffer.alloc(3000 * 1024, 9);
    for (let start = 0; start < rows.length; start += 1024) rows[start] = 4;
    const file = () => pngOf(ihdr({ width: 1023, height: 3000 }), idat(rows), IEND);
    expect(await check(file())).toBe('passed');
    rows[row * 1024] = 5;
    expect(await check(file())).toBe('tool_image_png_invalid');
  });

  test('a bad filter in any pass of an interlaced image', async () => {
    const rows = [0, 9, 0, 9, 0, 9, 9];
    const file = (data) => pngOf(ihdr({ methods: [0, 0, 1] }), idat(data), IEND);
    expect(await check(file(rows))).toBe('passed');
    for (const start of [0, 2, 4]) {
      expect(await check(file(rows.with(start, 5)))).toBe('tool_image_png_invalid');
    }
  });

  test('a small file that inflates hugely, without inflating it to the end', async () => {
    // Reaching the end would report the broken Adler sum instead.
    const bomb = lastByteFlipped(deflateSync(Buffer.alloc(32 * MEBI)));
    const file = pngOf(ihdr(), chunk('IDAT', bomb), IEND);
    await expect(validateToolImage(file, 'image/png')).rejects.toThrow('more pixel data');
  });
});

test.for(
  Object.entries({
    'compression method': withHeader({ methods: [1, 0, 0] }),
    'filter method': withHeader({ methods: [0, 1, 0] }),
    'interlace method': withHeader({ methods: [0, 0, 2] }),
    'critical chunk': pngOf(ihdr(), chunk('ABCD'), idat(), IEND),
    "first chunk of Apple's": pngOf(chunk('CgBI'), ihdr(), idat(), IEND),
  }),
)('an unknown %s is unsupported', async ([, bytes]) => {
  expect(await check(bytes)).toBe('tool_image_png_format_unsupported');
});

describe('the limits', () => {
  test('allow 10 MiB and no more', async () => {
    expect(await check(paddedPng(10 * MEBI))).toBe('passed');
    expect(await check(paddedPng(10 * MEBI + 1))).toBe('tool_image_size_invalid');
  });

  test.for([
    [32_768, 1],
    [1, 32_768],
    [8192, 8192],
  ])('allow %i×%i', async ([width, height]) => {
    const facts = await validateToolImage(blankPng(width, height), 'image/png');
    expect(facts).toMatchObject({ width, height });
  });

  test.for([
    [32_769, 1],
    [1, 32_769],
    [8193, 8192],
    [0, 1],
    [1, 0],
    [2 ** 32 - 1, 2 ** 32 - 1],
  ])('refuse %i×%i from the header', async ([width, height]) => {
    expect(await check(withHeader({ width, height }))).toBe('tool_image_dimensions_invalid');
  });
});

test.for([
  ['one huge chunk', () => chunk('paDd', Buffer.alloc(9 * MEBI)), 16],
  ['very many empty chunks', () => Buffer.alloc(12 * 200_000, chunk('IDAT')), 200],
])('the event loop keeps turning over %s', async ([, filler, leastTurns]) => {
  // With no IEND nothing reaches zlib, so every turn counted is one that the walk gave up.
  const file = pngOf(ihdr(), filler());
  let turns = 0;
  let ticker = setImmediate(function tick() {
    turns++;
    ticker = setImmediate(tick);
  });
  const code = await check(file);
  clearImmediate(ticker);
  expect(code).toBe('tool_image_png_invalid');
  expect(turns).toBeGreaterThanOrEqual(leastTurns);
  expect(await check(Buffer.concat([file, idat(), IEND]))).toBe('passed');
});
