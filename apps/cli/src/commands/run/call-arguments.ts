import { TollgateError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { parseArguments } from '../../arguments.ts';
import type { Context } from '../../context.ts';
import { usageError } from '../../failure.ts';

const MAX_INPUT_BYTES = 16 * 1024 * 1024;

async function readInput({ io, flags }: Context): Promise<string> {
  if (flags.tokenFile === '-')
    throw usageError('Only one of --args and --token-file can read standard input.');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of io.stdin) {
    chunks.push(Buffer.from(chunk));
    bytes += Buffer.byteLength(chunk);
    if (bytes > MAX_INPUT_BYTES) throw usageError('The arguments are past 16 MiB; give less.');
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch (cause) {
    const message = 'The arguments on standard input are not UTF-8; save them as that.';
    throw new TollgateError('arguments_invalid', message, { cause });
  }
}

/** The value of `--args` or, for `-`, standard input. */
export async function readArguments(context: Context, given = '{}'): Promise<JsonObject> {
  return parseArguments(given === '-' ? await readInput(context) : given);
}
