// What keys say of a restore: whose backup it is, and whether what it holds would still verify.
import { existsSync } from 'node:fs';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { ed25519Verifier } from '@tollgate/ports/internal';
import { keyPathOf, readKeys } from '../key-file.ts';
import type { Keys } from '../key-file.ts';
import { HAS_RECORDS } from '../marks.ts';
import { backupInvalid, SIGNERS } from './check.ts';
import type { CheckedBackup } from './check.ts';

const KEY_HASH_BYTES = 4;

const idsOf = (keys?: Keys): string[] => keys?.trusted.map(({ keyId }) => keyId) ?? [];

function signersIn(connection: DatabaseSyncInstance): string[] {
  const { ids } = connection.prepare(`SELECT (${SIGNERS}) AS ids`).get() as { ids: string };
  return JSON.parse(ids) as string[];
}

/** A journal keeps every public key that it has had, so it shares one with each of its backups. */
export function assertSameStore(
  path: string,
  journal: DatabaseSyncInstance,
  backup: CheckedBackup,
  copy: DatabaseSyncInstance,
): void {
  if (!journal.prepare(`SELECT 1 FROM sessions WHERE ${HAS_RECORDS} LIMIT 1`).get()) return;
  const own = existsSync(keyPathOf(path)) ? idsOf(readKeys(keyPathOf(path))) : [];
  const isOwn = (keyId: string): boolean => own.includes(keyId);
  if (idsOf(backup.keys).some(isOwn)) return;
  // A key file may be lost, and a program's own signer has none. Only then is every row read.
  own.push(...signersIn(journal));
  if (own.length === 0 || [...idsOf(backup.keys), ...signersIn(copy)].some(isOwn)) return;
  const problem = `is another store's: it shares no key with ${path}, whose sessions it would replace. To use it all the same, restore it into an empty data folder`;
  throw backupInvalid(backup.path, problem);
}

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
