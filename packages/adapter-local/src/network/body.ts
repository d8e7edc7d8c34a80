import { pipeline, Transform } from 'node:stream';
import type { Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { networkFailure } from './failures.ts';

/** The compression that servers are offered. */
export const ACCEPTED_ENCODINGS = 'gzip, br';

/** Compression can make a body a little larger. Past this, it is padding that never ends. */
const MAX_OVERHEAD_BYTES = 1024 * 1024;

function decoded(body: Readable, encoding: string, maxBytes: number): Readable {
  if (encoding === '' || encoding === 'identity') return body;
  if (!['gzip', 'x-gzip', 'deflate', 'br'].includes(encoding)) {
    throw networkFailure('encoding_invalid');
  }
  let roomBytes = maxBytes + MAX_OVERHEAD_BYTES;
  const meter = new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      roomBytes -= chunk.length;
      done(roomBytes < 0 ? networkFailure('encoding_invalid') : null, chunk);
    },
  });
  const decoder = encoding === 'br' ? createBrotliDecompress() : createUnzip();
  // Errors reach whoever reads the last stream.
  return pipeline(body, meter, decoder, () => undefined);
}

/** Reads, and decompresses, no more of a body than gives `maxBytes`. */
export async function readBody(
  body: Readable,
  encoding: string,
  maxBytes: number,
): Promise<{ readonly bytes: Uint8Array; readonly truncated: boolean }> {
  const chunks: Buffer[] = [];
  let totalBytes = 0;
  for await (const chunk of decoded(body, encoding.toLowerCase(), maxBytes)) {
    chunks.push(chunk as Buffer);
    totalBytes += (chunk as Buffer).length;
    if (totalBytes > maxBytes) break;
  }
  const bytes = Buffer.concat(chunks, Math.min(totalBytes, maxBytes));
  return { bytes, truncated: totalBytes > maxBytes };
}
