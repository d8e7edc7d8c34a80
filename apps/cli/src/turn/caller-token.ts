import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Credential } from '@tollgate/types';
import type { Context } from '../context.ts';
import { usageError } from '../failure.ts';

/** More than any token, so a longer file is refused as one. */
const MAX_TOKEN_BYTES = 16 * 1024;

/** The caller's token for a gateway. It is no flag's value or variable, which others can read. */
export async function callerToken({ io, flags }: Context): Promise<Credential | undefined> {
  const { tokenFile } = flags;
  if (tokenFile === undefined) return undefined;
  const source =
    tokenFile === '-'
      ? io.stdin
      : createReadStream(resolve(io.cwd(), tokenFile), { end: MAX_TOKEN_BYTES });
  const token = await text(source).catch((error: unknown) => {
    // The path is not repeated: it may be the token itself, given by mistake.
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw usageError(`--token-file cannot be read (${code}); name a file that holds the token.`);
  });
  if (/^[!-~]{1,8192}$/.test(token.trim())) return new Credential(token.trim());
  throw usageError('--token-file must hold the token alone, as one word of plain text.');
}
