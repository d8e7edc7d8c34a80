import { finished } from 'node:stream/promises';
import { MessageChannel } from 'node:worker_threads';
import type { MessagePort } from 'node:worker_threads';
import { createInflate } from 'node:zlib';
import { TollgateError } from '@tollgate/types';
import { chunkAt, Pacer, TURN_BYTES } from './chunks.ts';
import { damaged } from './faults.ts';

// Each piece costs a round trip to the thread pool, so pieces are large.
const MIN_PIECE_BYTES = 16 * 1024;
const MAX_PIECE_BYTES = 1024 * 1024;

/**
 * Inflates a run of IDAT chunks on the thread pool, in constant memory. `inspect` is lent each
 * piece of output in turn, and stops the work by throwing.
 */
export async function inflateChunks(
  dataChunks: Buffer,
  expectedBytes: number,
  inspect: (piece: Buffer) => void,
): Promise<void> {
  const chunkSize = Math.min(Math.max(expectedBytes, MIN_PIECE_BYTES), MAX_PIECE_BYTES);
  const inflate = createInflate({ chunkSize });
  inflate.on('data', (piece: Buffer<ArrayBuffer>) => {
    try {
      inspect(piece);
      // zlib writes pieces one after another into a buffer, and starts a new one when that is full.
      if (piece.byteOffset + piece.length === MAX_PIECE_BYTES) free(piece.buffer);
    } catch (error) {
      inflate.destroy(error as Error);
    }
  });
  // Only the output is awaited: the standard has decoders ignore input after the stream's end.
  const ended = finished(inflate, { writable: false });
  const batch = Buffer.alloc(Math.min(dataChunks.length, TURN_BYTES));
  const feed = async (): Promise<void> => {
    for await (const input of batches(dataChunks, batch)) {
      if (inflate.destroyed) return;
      await new Promise((resolve) => inflate.write(input, resolve));
    }
    inflate.end();
  };
  feed().catch((error: unknown) => inflate.destroy(error as Error));
  try {
    await ended;
  } catch (cause) {
    throw cause instanceof TollgateError ? cause : damaged('its pixels do not inflate', { cause });
  } finally {
    inflate.destroy();
    batch.fill(0);
  }
}

/** The chunks' data, gathered into `batch` again and again, however the encoder divided it. */
async function* batches(dataChunks: Buffer, batch: Buffer): AsyncGenerator<Buffer> {
  const pacer = new Pacer();
  let filled = 0;
  for (let offset = 0; offset < dataChunks.length;) {
    const { dataStart, dataEnd, end } = chunkAt(dataChunks, offset);
    for (let from = dataStart; from < dataEnd;) {
      const copied = dataChunks.copy(batch, filled, from, dataEnd);
      from += copied;
      filled += copied;
      if (filled === batch.length) {
        yield batch;
        filled = 0;
      }
    }
    if (pacer.spend(0)) await pacer.pause();
    offset = end;
  }
  yield batch.subarray(0, filled);
}

let closedPort: MessagePort | undefined;

/**
 * Frees a buffer now, by transferring it to nowhere. Left to the garbage collector, zlib's output
 * piles up past 32 MB. `ArrayBuffer.prototype.transfer(0)` would do, but Node 20 lacks it.
 */
function free(buffer: ArrayBuffer): void {
  if (closedPort === undefined) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  closedPort.postMessage(undefined, [buffer]);
}
