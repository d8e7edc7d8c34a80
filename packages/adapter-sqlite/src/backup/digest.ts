// SQLite checks how its pages fit together, but not what a row says. So a backup ends with the
// SHA-256 of all its other bytes, past the last page, where SQLite does not look.
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { FileHandle } from 'node:fs/promises';

const LABEL = 'Tollgate backup SHA-256 ';
/** SQLite's smallest page, so that the file keeps a size that a database can have. */
const TRAILER_BYTES = 512;
const CHUNK_BYTES = 1024 * 1024;

async function trailerFor(file: FileHandle, bytes: number): Promise<Buffer> {
  const hash = createHash('sha256');
  const range = { start: 0, end: bytes - 1, autoClose: false, highWaterMark: CHUNK_BYTES };
  for await (const chunk of file.createReadStream(range)) hash.update(chunk as Buffer);
  return Buffer.from((LABEL + hash.digest('hex')).padEnd(TRAILER_BYTES, '\0'));
}

/** Resolves once the whole file is durable. */
export async function appendDigest(path: string): Promise<void> {
  const file = await open(path, 'r+');
  try {
    const { size } = await file.stat();
    await file.write(await trailerFor(file, size), 0, TRAILER_BYTES, size);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** The file must not be one that this process has open as a journal. */
export async function checkDigest(path: string): Promise<'absent' | 'right' | 'wrong'> {
  const file = await open(path, 'r');
  try {
    const bytes = (await file.stat()).size - TRAILER_BYTES;
    if (bytes <= 0) return 'absent';
    const { buffer } = await file.read(Buffer.alloc(TRAILER_BYTES), 0, TRAILER_BYTES, bytes);
    if (!buffer.toString('latin1').startsWith(LABEL)) return 'absent';
    return buffer.equals(await trailerFor(file, bytes)) ? 'right' : 'wrong';
  } finally {
    await file.close();
  }
}
