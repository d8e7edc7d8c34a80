import { describe, expect, test } from 'vitest';
import { validateToolImage } from '../src/index.ts';
import { sniffImageType } from '../src/internal.ts';
import { codeOf, PNG, SVG } from './images.ts';
import { animation, FORMATS, noisy, plain } from './pictures.ts';

const check = (bytes, mimeType) => codeOf(() => validateToolImage(bytes, mimeType));

describe.for(FORMATS)('%s', (format) => {
  const mimeType = `image/${format}`;
  const picture = (width = 40, height = 30) => noisy(width, height).toFormat(format).toBuffer();

  test('is recognised, and passes with its size', async () => {
    const bytes = new Uint8Array([9, ...(await picture())]).subarray(1);
    expect(sniffImageType(bytes)).toBe(mimeType);
    expect(await validateToolImage(bytes, mimeType)).toEqual({ width: 40, height: 30, mimeType });
  });

  test('is refused when cut short, however near the end', async () => {
    const bytes = await picture(400, 300);
    for (const size of [12, 100, bytes.length >> 1, bytes.length - 100, bytes.length - 8]) {
      expect(await check(bytes.subarray(0, size), mimeType), `${size}`).toBe('tool_image_invalid');
    }
  });

  test('is refused under any other type, and told its own', async () => {
    const bytes = await picture();
    for (const other of FORMATS.filter((name) => name !== format)) {
      expect(await check(bytes, `image/${other}`)).toBe('tool_image_invalid');
    }
    expect(await check(PNG, mimeType)).toBe('tool_image_invalid');
    await expect(validateToolImage(bytes, 'image/png')).rejects.toMatchObject({
      code: 'tool_image_png_invalid',
      message: expect.stringContaining(`is ${mimeType}`),
    });
  });

  test('does not let an SVG in behind its signature', async () => {
    const signature = (await picture()).subarray(0, { jpeg: 3, webp: 12, gif: 6 }[format]);
    const code = await check(Buffer.concat([signature, SVG]), mimeType);
    expect(code).toBe('tool_image_invalid');
  });
});

test.for(['gif', 'webp'])('an animated %s is read to its last frame', async (format) => {
  const mimeType = `image/${format}`;
  const bytes = await animation(format, 40, 30, 3);
  expect(await validateToolImage(bytes, mimeType)).toEqual({ width: 40, height: 30, mimeType });
  for (const size of [bytes.length >> 1, bytes.length - 300, bytes.length - 8]) {
    expect(await check(bytes.subarray(0, size), mimeType), `${size}`).toBe('tool_image_invalid');
  }
});

test('an animated GIF is refused when cut at any byte, but may have padding', async () => {
  const bytes = await animation('gif', 4, 3, 3);
  for (let size = 1; size < bytes.length; size++) {
    expect(await check(bytes.subarray(0, size), 'image/gif')).toBe('tool_image_invalid');
  }
  expect(await check(Buffer.concat([bytes, Buffer.alloc(9)]), 'image/gif')).toBe('passed');
});

test('an animation with a whole structure is refused if its last frame does not decode', async () => {
  const gif = await animation('gif', 40, 30, 3);
  gif.fill(0xff, gif.length - 12, gif.length - 4);
  expect(await check(gif, 'image/gif')).toBe('tool_image_invalid');

  const webp = await animation('webp', 40, 30, 3);
  webp.fill(0xff, webp.lastIndexOf('VP8 ') + 18);
  expect(await check(webp, 'image/webp')).toBe('tool_image_invalid');
});

test.for([
  [32_769, 8],
  [8193, 8192],
])('a JPEG that claims %i×%i is refused from its header', async ([width, height]) => {
  const bytes = await plain(8, 8).jpeg().toBuffer();
  const frame = bytes.indexOf(Buffer.from([0xff, 0xc0]));
  bytes.writeUInt16BE(height, frame + 5);
  bytes.writeUInt16BE(width, frame + 7);
  expect(await check(bytes, 'image/jpeg')).toBe('tool_image_dimensions_invalid');
});

test('the frames of an animation count together against the pixel limit', async () => {
  const screen = Buffer.from('474946383961d007d007800000000000ffffff', 'hex'); // 2000×2000
  const frame = Buffer.from('2c0000000001000100000202440100', 'hex');
  const gif = (frames) => Buffer.concat([screen, ...Array(frames).fill(frame), Buffer.from(';')]);
  expect(await check(gif(2), 'image/gif')).toBe('passed');
  expect(await check(gif(17), 'image/gif')).toBe('tool_image_dimensions_invalid');
});

test.for(['image/svg+xml', 'image/tiff', 'png', '', undefined, 7])(
  'the type %j is unsupported',
  async (mimeType) => {
    expect(await check(PNG, mimeType)).toBe('tool_image_mime_unsupported');
  },
);

test('a type is read as in a Content-Type header', async () => {
  const { mimeType } = await validateToolImage(PNG, ' Image/PNG; charset=binary');
  expect(mimeType).toBe('image/png');
});

test('anything but some bytes has an invalid size and no type', async () => {
  for (const bytes of [new Uint8Array(), undefined, PNG.toString('base64'), [...PNG]]) {
    expect(await check(bytes, 'image/png')).toBe('tool_image_size_invalid');
    expect(sniffImageType(bytes)).toBeUndefined();
  }
});

test('only a whole signature gives a type', () => {
  expect(sniffImageType(PNG)).toBe('image/png');
  for (const bytes of [SVG, PNG.subarray(0, 7), Buffer.from('RIFF\0\0\0\0WAVEfmt ')]) {
    expect(sniffImageType(bytes)).toBeUndefined();
  }
});
