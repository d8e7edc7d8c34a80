// A checkpoint is a signed note: https://c2sp.org/tlog-checkpoint and https://c2sp.org/signed-note.
// The note's key has the log's origin for its name.
import { hash } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import type { Signer } from '@tollgate/ports';
import type { Revocation, Verifier } from '@tollgate/ports/internal';
import { TollgateError } from '@tollgate/types';
import type { Tree } from './merkle.ts';

const MAX_NOTE_CHARACTERS = 16_384;
const ED25519 = 1;
const KEY_HASH_BYTES = 4;
const SIGNATURE_LINE = /^— (\S+) ([A-Za-z\d+/]+={0,2})$/;

/** What a checkpoint says. */
export interface Checkpoint extends Tree {
  readonly origin: string;
}

/** One whose signature holds. If its key has been revoked, that alone shows nothing. */
export interface SignedCheckpoint extends Checkpoint {
  readonly keyId: string;
  readonly revocation?: Revocation;
}

const typedKey = (key: KeyObject): Buffer =>
  Buffer.concat([Buffer.of(ED25519), key.export({ type: 'spki', format: 'der' }).subarray(-32)]);

function keyHashOf(origin: string, key: KeyObject): Buffer {
  const named = Buffer.concat([Buffer.from(`${origin}\n`), typedKey(key)]);
  return hash('sha256', named, 'buffer').subarray(0, KEY_HASH_BYTES);
}

/** A key as other verifiers of signed notes take it. */
export const noteKeyOf = (origin: string, key: KeyObject): string =>
  `${origin}+${keyHashOf(origin, key).toString('hex')}+${typedKey(key).toString('base64')}`;

const textOf = ({ origin, size, root }: Checkpoint): string =>
  `${origin}\n${size}\n${root.toString('base64')}\n`;

export async function signCheckpoint(
  signer: Signer,
  { keys }: Verifier,
  checkpoint: Checkpoint,
): Promise<string> {
  const { origin } = checkpoint;
  const { key } = keys.get(signer.keyId) ?? {};
  if (!key) throw new TollgateError('key_invalid', "The signer's publicKeys() lacks its own key.");
  const signature = Buffer.from(await signer.sign(textOf(checkpoint)), 'base64url');
  const signed = Buffer.concat([keyHashOf(origin, key), signature]);
  return `${textOf(checkpoint)}\n— ${origin} ${signed.toString('base64')}\n`;
}

const invalid = (what: string): TollgateError =>
  new TollgateError('checkpoint_invalid', `The checkpoint ${what}.`);

/** Decoding skips stray characters and spare bits, so only a text that comes back the same counts. */
function decoded(base64: string): Buffer | undefined {
  const bytes = Buffer.from(base64, 'base64');
  return bytes.toString('base64') === base64 ? bytes : undefined;
}

/**
 * Checks a note against these keys, or throws with the line at fault. What an editor or a mail program
 * does to the ends of lines is undone first. The signatures of others, such as witnesses, are passed over.
 */
export function openCheckpoint(note: string, verifier: Verifier): SignedCheckpoint {
  if (note.length > MAX_NOTE_CHARACTERS) throw invalid('is too long to be one');
  const lines = note.split(/[\r\n]/).map((line) => line.trim());
  const [origin = '', size = '', base64 = '', ...rest] = lines.filter((line) => line !== '');
  if (!/^[!-*,-~]{1,200}$/.test(origin)) throw invalid('does not begin with the name of a log');
  if (!/^(0|[1-9]\d{0,14})$/.test(size)) throw invalid('has no size on line 2');
  const root = decoded(base64);
  if (root?.length !== 32) throw invalid('has no root hash on line 3');
  const checkpoint = { origin, size: Number(size), root };

  const signatures = rest.map((line) => {
    const [, name, signed = ''] = SIGNATURE_LINE.exec(line) ?? [];
    const bytes = name === undefined ? undefined : decoded(signed);
    if (!bytes) throw invalid('has a line after its root hash that is not a signature');
    return { name, keyHash: bytes.subarray(0, KEY_HASH_BYTES), bytes };
  });
  const own = signatures.filter(({ name }) => name === origin);
  if (own.length === 0) throw invalid('has no signature under the name on line 1');
  for (const { keyId, key, revocation } of verifier.keys.values()) {
    const found = own.find(({ keyHash }) => keyHash.equals(keyHashOf(origin, key)));
    if (!found) continue;
    const signature = found.bytes.subarray(KEY_HASH_BYTES).toString('base64url');
    if (verifier(textOf(checkpoint), keyId, signature) !== 'invalid')
      return { ...checkpoint, keyId, revocation };
    throw invalid(
      'does not match its signature: its size, root hash or signature has been changed',
    );
  }
  throw invalid('is not signed by a trusted key');
}

/** The tree at which trust in a key ended. */
export const treeOf = ({ size, root }: Revocation): Tree => ({
  size,
  root: Buffer.from(root, 'base64'),
});

/** Whether a checkpoint counts by itself. Of a revoked key's, only the last that is trusted does. */
export function standsAlone({ size, root, revocation }: SignedCheckpoint): boolean {
  return !revocation || (size === revocation.size && root.equals(treeOf(revocation).root));
}
