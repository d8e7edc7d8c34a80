import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { TollgateError } from '@tollgate/types';
import { parseJson } from '@tollgate/types/internal';
import { z } from 'zod';
import { usageError } from './failure.ts';
import type { Io } from './io.ts';

/** All of standard input, as text. */
export async function readInput({ stdin }: Io, maxMib: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stdin) {
    chunks.push(Buffer.from(chunk));
    bytes += Buffer.byteLength(chunk);
    if (bytes > maxMib * 1024 ** 2)
      throw usageError(`Standard input is past ${maxMib} MiB; give less.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (cause) {
    const message = 'Standard input is not UTF-8; save it as that.';
    throw new TollgateError('arguments_invalid', message, { cause });
  }
}

/** A file that was named on the command line, as text. */
export async function readText(io: Io, path: string, maxMib: number): Promise<string> {
  const maxBytes = maxMib * 1024 ** 2;
  try {
    const bytes = await buffer(createReadStream(resolve(io.cwd(), path), { end: maxBytes }));
    if (bytes.length <= maxBytes) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw usageError(
      `${path} cannot be read as UTF-8 text (${code}); check the path and the file.`,
    );
  }
  throw usageError(`${path} is past ${maxMib} MiB; check that it is the right file.`);
}

/** A checkpoint as `checkpoint --json` and the server give it. */
export const WrappedCheckpoint = z.strictObject({ checkpoint: z.string() });

/** The checkpoint that a flag names, if it was given. */
export async function readCheckpoint(io: Io, path?: string): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const text = await readText(io, path, 1);
  return WrappedCheckpoint.safeParse(parseJson(text)).data?.checkpoint ?? text;
}
