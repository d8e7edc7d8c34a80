import { TollgateError } from '@tollgate/types';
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
