// The file holds the private key, and then the retired and the revoked public keys, so one rename
// changes them all. Whoever writes it holds the database's write lock.
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { ed25519Signer } from '@tollgate/ports';
import type { Signer } from '@tollgate/ports';
import { keysIn, refusal, trustedKeyOf } from '@tollgate/ports/internal';
import type { TrustedKey } from '@tollgate/ports/internal';
import { replacePrivateFile } from './files.ts';

/** What a key file holds. */
export interface Keys {
  readonly privateKey: string;
  readonly signer: Signer;
  /** The private key's own, and then the others. */
  readonly publicKeys: readonly string[];
  /** The same, parsed. */
  readonly trusted: readonly TrustedKey[];
}

export const keyPathOf = (path: string): string => `${path}.key`;

function keysOf(privateKey: string, others: readonly string[]): Keys {
  const signer = ed25519Signer(privateKey, others);
  const own = trustedKeyOf(privateKey).key.export({ type: 'spki', format: 'pem' }).toString();
  const all = [...new Set([own, ...others])].map((pem) => ({ pem, ...trustedKeyOf(pem) }));
  // A program that knows no revocations must find no plain copy of a revoked key.
  const revoked = new Set(all.filter((key) => key.revocation).map(({ keyId }) => keyId));
  const trusted = all.filter(({ keyId, revocation }) => revocation ?? !revoked.has(keyId));
  return { privateKey, signer, publicKeys: trusted.map(({ pem }) => pem), trusted };
}

/** A new private key, which trusts these public ones. */
export function newKeys(others: readonly string[]): Keys {
  const { privateKey } = generateKeyPairSync('ed25519');
  return keysOf(privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(), others);
}

/** Adds public keys and revocations. If the private key is among the revoked, a new one takes over. */
export function withKeys(keys: Keys, added: readonly string[]): Keys {
  const others = [...keys.publicKeys, ...added];
  const isRevoked = added
    .map(trustedKeyOf)
    .some(({ keyId, revocation }) => revocation && keyId === keys.signer.keyId);
  return isRevoked ? newKeys(others) : keysOf(keys.privateKey, others);
}

export function readKeys(keyPath: string): Keys {
  try {
    const text = readFileSync(keyPath, 'utf8');
    const [privateKey = '', ...others] = keysIn(text);
    // A block that is cut short may have been a revocation.
    if (text.match(/-----BEGIN /g)?.length !== others.length + 1) throw new Error('Cut short');
    return keysOf(privateKey, others);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      const message = `The journal's signing key ${keyPath} is missing; restore it from a backup, or pass the signer that the journal was written with.`;
      throw refusal('not_found', 'signing_key_missing', message);
    }
    const message = `${keyPath} cannot be read as an Ed25519 key in PEM form; check its permissions, or put a backup's key file in its place.`;
    throw refusal('invalid', 'signing_key_invalid', message);
  }
}

export function writeKeys(keyPath: string, { privateKey, publicKeys }: Keys, owner: Stats): void {
  replacePrivateFile(keyPath, [privateKey, ...publicKeys.slice(1)].join(''), owner);
}
