import { createCipheriv } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32, createDeflate } from 'node:zlib';

export interface Sample {
  readonly png: Buffer;
  /** The zlib stream that the IDAT chunks carry. */
  readonly deflated: Buffer;
}

/** libpng's default, and so the size found in most files. */
const IDAT_BYTES = 8192;
const CHANNELS = 4;

/**
 * The same 8-bit RGBA image on every run. `busyShare` of each row is small noise, which is what a
 * photograph looks like to zlib after filtering; the rest is flat.
 */
export async function sample(width: number, height: number, busyShare: number): Promise<Sample> {
  const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
  const busy = Buffer.alloc(Math.round(width * CHANNELS * busyShare));
  function* rows(): Generator<Buffer> {
    for (let row = 0; row < height; row++) {
      const bytes = Buffer.alloc(1 + width * CHANNELS);
      const residuals = noise.update(busy).map((byte) => byte & 7);
      bytes.set([row % 5]);
      bytes.set(residuals, 1);
      yield bytes;
    }
  }
  const deflated = await buffer(Readable.from(rows()).pipe(createDeflate()));

  const header = Buffer.concat([uint32(width), uint32(height), Buffer.from([8, 6, 0, 0, 0])]);
  const parts = [Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), chunk('IHDR', header)];
  for (let offset = 0; offset < deflated.length; offset += IDAT_BYTES) {
    parts.push(chunk('IDAT', deflated.subarray(offset, offset + IDAT_BYTES)));
  }
  parts.push(chunk('IEND', Buffer.alloc(0)));
  return { png: Buffer.concat(parts), deflated };
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
