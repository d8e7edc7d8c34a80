import type { JsonObject } from '@tollgate/types';
import { parseArguments } from '../../arguments.ts';
import type { Context } from '../../context.ts';
import { usageError } from '../../failure.ts';
import { readInput } from '../../input.ts';

const MAX_INPUT_MIB = 16;

/** The value of `--args` or, for `-`, standard input. */
export async function readArguments({ io, flags }: Context, given = '{}'): Promise<JsonObject> {
  if (given !== '-') return parseArguments(given);
  if (flags.tokenFile === '-')
    throw usageError('Only one of --args and --token-file can read standard input.');
  return parseArguments(await readInput(io, MAX_INPUT_MIB));
}
