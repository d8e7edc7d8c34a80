import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { play, project, step } from './agent.ts';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const bytes = Buffer.alloc(body.length + 8);
  bytes.writeUInt32BE(data.length);
  body.copy(bytes, 4);
  bytes.writeUInt32BE(crc32(body), body.length + 4);
  return bytes;
}

/** Two grey pixels, side by side. */
const PNG = Buffer.concat([
  Buffer.from('89504e470d0a1a0a', 'hex'),
  chunk('IHDR', Buffer.from([0, 0, 0, 2, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
  chunk('IDAT', deflateSync(Buffer.from([0, 64, 128]))),
  chunk('IEND', Buffer.alloc(0)),
]);

test('the model gets the image, whatever its name says, and the journal does not', async () => {
  const { workspace } = project({ 'shot.JPG': PNG });
  const script = [step('view_image', { path: 'shot.JPG' }), 'Done.'];
  const { replies, runtime } = await play(script, { workspace });
  expect(replies).toMatchObject([
    { text: expect.stringContaining('image/png, 2×1 pixels'), media: [{ mimeType: 'image/png' }] },
  ]);
  expect(JSON.stringify(await runtime.export('test'))).not.toContain(PNG.toString('base64'));
});

test.each([
  ['cut short', 'tool_image_png_invalid', PNG.subarray(0, -16)],
  ['not an image', 'tool_image_mime_unsupported', '<svg/>'],
  ['too large', 'file_too_large', Buffer.concat([PNG, Buffer.alloc(10 * 1024 * 1024)])],
])('a file that is %s is refused as %s, and the run goes on', async (_fault, code, content) => {
  const { workspace } = project({ 'a.png': content });
  const script = [step('view_image', { path: 'a.png' }), 'Done.'];
  const { result, receipts } = await play(script, { workspace });
  expect([result.status, receipts[0].outcome.code]).toEqual(['completed', code]);
});
