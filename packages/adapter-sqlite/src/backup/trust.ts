// Whether what a backup holds could be verified with the keys that a restore would leave.
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { ed25519Verifier } from '@tollgate/ports/internal';
import type { Keys } from '../key-file.ts';
import { backupInvalid } from './check.ts';
import type { CheckedBackup } from './check.ts';

const KEY_HASH_BYTES = 4;

export function assertSignersKnown({ path, signers }: CheckedBackup, keys: Keys): void {
  const unknown = signers.find((id) => !keys.trusted.some(({ keyId }) => keyId === id));
  if (unknown === undefined) return;
  const problem = `is signed by the key ${JSON.stringify(unknown)}, which is neither beside it nor the journal's; put its key file at ${path}.key`;
  throw backupInvalid(path, problem);
}

/**
 * What a revoked key signed counts only through the log as it was at the revocation. So a copy must
 * have all of that log, under a checkpoint that still counts.
 */
export function assertNoRevocationUndone(
  path: string,
  copy: DatabaseSyncInstance,
  { publicKeys }: Keys,
): void {
  const log = copy.prepare('SELECT * FROM log').get() as { size: number; checkpoint?: string };
  // A signed note: three lines, an empty one, and a signature.
  const [text = '', signatureLine = ''] = log.checkpoint?.split(/(?<=\n)\n/) ?? [];
  const signed = Buffer.from(signatureLine.split(' ').at(-1) ?? '', 'base64');
  const signature = signed.subarray(KEY_HASH_BYTES).toString('base64url');
  const verify = ed25519Verifier(publicKeys);
  for (const { keyId, revocation } of verify.keys.values()) {
    if (!revocation) continue;
    const isLastTrusted = text.endsWith(`\n${revocation.size}\n${revocation.root}\n`);
    const counts = isLastTrusted || verify(text, keyId, signature) !== 'revoked';
    if (counts && log.size >= revocation.sizeThen) continue;
    const problem = `is from before the key ${keyId} was revoked, so what that key signed in it would not verify. Restore a later one. Or restore this one into an empty data folder, and rotate and revoke the key again there`;
    throw backupInvalid(path, problem);
  }
}
