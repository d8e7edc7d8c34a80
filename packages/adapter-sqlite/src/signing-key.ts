import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { ed25519Signer } from '@tollgate/ports';
import type { Signer } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import { replacePrivateFile } from './files.ts';
import { openFile, withWriteLock } from './open.ts';
import type { OpenFile } from './format.ts';

// The file holds the private key and then the retired public keys, so one rename rotates it.
// Whoever writes it holds the database's write lock.
const PEM_START = /(?=-----BEGIN )/;

interface Keys {
  readonly signer: Signer;
  /** The current key's, and then the retired ones. */
  readonly publicKeys: readonly string[];
}

const keyPathOf = (file: OpenFile): string => `${file.path}.key`;

function readKeys(keyPath: string): Keys {
  try {
    const text = readFileSync(keyPath, 'utf8')
      .trim()
      .replace(/\s*\n\s*/g, '\n');
    const [privateKey = '', ...retired] = text.split(PEM_START);
    const publicKeys = [privateKey, ...retired].map((pem) =>
      createPublicKey(pem).export({ type: 'spki', format: 'pem' }).toString(),
    );
    return { signer: ed25519Signer(privateKey, retired), publicKeys };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') {
      const message = `The journal's signing key ${keyPath} is missing; restore it from a backup, or pass the signer that the journal was written with.`;
      throw refusal('not_found', 'signing_key_missing', message);
    }
    const message = `${keyPath} cannot be read as an Ed25519 key in PEM form; check its permissions, or restore it from a backup.`;
    throw refusal('invalid', 'signing_key_invalid', message);
  }
}

function writeNewKey(file: OpenFile, retired: readonly string[]): void {
  const { privateKey } = generateKeyPairSync('ed25519');
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  replacePrivateFile(keyPathOf(file), [pem, ...retired].join(''), statSync(file.path));
}

function holdsSignatures({ connection }: OpenFile): boolean {
  const anyRow = 'SELECT 1 FROM events UNION ALL SELECT 1 FROM inbox LIMIT 1';
  return connection.prepare(anyRow).get() !== undefined;
}

function versionOf(keyPath: string): string | undefined {
  try {
    const { ino, size, mtimeMs } = statSync(keyPath);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return undefined;
  }
}

/**
 * Signs with the key beside the database, which it creates if nothing has been signed yet. It keeps
 * that key for life, since callers read `keyId` and sign in two steps, but trusts later ones too.
 */
export function keyFileSigner(file: OpenFile): Signer {
  const keyPath = keyPathOf(file);
  if (!existsSync(keyPath)) {
    withWriteLock(file.connection, () => {
      if (!existsSync(keyPath) && !holdsSignatures(file)) writeNewKey(file, []);
    });
  }
  let version = versionOf(keyPath);
  const opened = readKeys(keyPath);
  let trusted = opened.publicKeys;
  return {
    keyId: opened.signer.keyId,
    sign: (message) => opened.signer.sign(message),
    async publicKeys() {
      const latest = versionOf(keyPath);
      if (latest !== version) {
        trusted = readKeys(keyPath).publicKeys;
        version = latest;
      }
      return trusted;
    },
  };
}

/** Has a journal trust what another has signed. If it has no key yet, it takes the other's. */
export function trustKeysOf(source: OpenFile, target: OpenFile): void {
  const [from, to] = [keyPathOf(source), keyPathOf(target)];
  const offered = readKeys(from).publicKeys;
  const base = existsSync(to) || holdsSignatures(target) ? to : from;
  const { publicKeys } = readKeys(base);
  const added = offered.filter((key) => !publicKeys.includes(key));
  const text = `${readFileSync(base, 'utf8').trim()}\n${added.join('')}`;
  replacePrivateFile(to, text, statSync(target.path));
}

/**
 * Gives the journal at `path` a new default key, and returns its id. The old private key is
 * discarded and its public key stays trusted. Open journals sign with the old key until reopened.
 */
export function rotateSigningKey(path: string): { readonly keyId: string } {
  if (!existsSync(path)) {
    const message = `There is no journal at ${path}; give the path of the database file.`;
    throw refusal('not_found', 'journal_not_found', message);
  }
  return openFile(path, (file) => {
    const { keyId } = withWriteLock(file.connection, () => {
      writeNewKey(file, readKeys(keyPathOf(file)).publicKeys);
      return readKeys(keyPathOf(file)).signer;
    });
    file.connection.close();
    return { keyId };
  });
}
