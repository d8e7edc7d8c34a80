import { existsSync, fchmodSync, fstatSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { signingKeys, withRecords } from '@tollgate/host/internal';
import { verifyExport } from '@tollgate/runtime';
import type { Verification } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { parseJson } from '@tollgate/types/internal';
import { report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { usageError } from '../../failure.ts';
import { EXIT } from '../../io.ts';
import type { OutputStream } from '../../io.ts';
import { dim, green, plural, red } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';

interface VerifyFlags {
  readonly key?: readonly string[];
  readonly head?: string;
}

const PUBLIC_KEY = /-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----/g;

function parseHead(text: string | undefined): Verification['head'] {
  if (text === undefined) return undefined;
  const [, sequence, hash] = /^([1-9]\d*):([\da-f]{64})$/.exec(text.trim().toLowerCase()) ?? [];
  if (hash === undefined) throw usageError('Give --head as `verify` printed it: SEQUENCE:HASH.');
  return { sequence: Number(sequence), hash };
}

async function readText({ io }: Context, path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(
      await readFile(resolve(io.cwd(), path)),
    );
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw usageError(
      `${path} cannot be read as UTF-8 text (${code}); check the path and the file.`,
    );
  }
}

async function readKeys(context: Context, path: string): Promise<string[]> {
  const pems = (await readText(context, path)).match(PUBLIC_KEY);
  if (pems) return pems;
  throw usageError(`${path} holds no public key; get the signer's with \`tollgate keys\`.`);
}

async function verifyFile(
  context: Context<VerifyFlags>,
  path: string,
  keyFiles: readonly string[],
): Promise<Verification> {
  const head = parseHead(context.flags.head);
  const publicKeys = (await Promise.all(keyFiles.map((file) => readKeys(context, file)))).flat();
  // What is not JSON is not a whole export, and the verifier says so.
  return verifyExport(parseJson(await readText(context, path)), { publicKeys, head });
}

function verifySession(context: Context<VerifyFlags>, sessionId: string): Promise<Verification> {
  const head = parseHead(context.flags.head);
  return withRecords(context.options, sessionId, async (runtime) => {
    const verification = await runtime.verify(sessionId, { head });
    // Against a kept head, a session that is gone has been cut back, and is not a slip of the user's.
    if (verification.problems[0]?.code !== 'session_not_found') return verification;
    throw existsSync(resolve(context.io.cwd(), sessionId))
      ? usageError('To verify a file, give the public keys that you trust with --key FILE.')
      : new TollgateError('session_not_found', `There is no session ${sessionId}; check the id.`);
  });
}

function verificationLines({ head, problems }: Verification): Line[] {
  if (!head)
    return [[red('✗ It does not verify.')], ...problems.map(({ message }) => `  ${message}`)];
  return [
    [green('✓ '), `Verified: ${plural(head.sequence, 'event')}, every hash and signature.`],
    `Head: ${head.sequence}:${head.hash}`,
    [dim('Keep the head elsewhere: only --head can show that a journal was cut back.')],
  ];
}

export const verify: Handler<VerifyFlags> = async (context, target) => {
  const { key } = context.flags;
  const result = await (key ? verifyFile(context, target, key) : verifySession(context, target));
  report(context, result, verificationLines(result));
  return result.ok ? EXIT.completed : EXIT.failed;
};

/** The shell makes the file of `> export.json` for all to read, and an export holds the whole session. */
function keepPrivate({ fd }: OutputStream): void {
  if (fd === undefined) return;
  try {
    const stats = fstatSync(fd);
    if (stats.isFile()) fchmodSync(fd, stats.mode & 0o700);
  } catch {
    // The file is another user's, or its file system has no modes.
  }
}

export const exportSession: Handler = (context, sessionId) =>
  withRecords(context.options, sessionId, async (runtime) => {
    keepPrivate(context.io.stdout);
    context.output.json(await runtime.export(sessionId));
  });

export const keys: Handler = async (context) => {
  const pems = await signingKeys(context.options);
  if (pems.length === 0)
    throw usageError('Nothing has been signed here; run a task first, or check --data-dir.');
  const lines = pems.flatMap((pem) => pem.trim().split('\n'));
  return report(context, pems, lines);
};
