import { existsSync, statSync } from 'node:fs';
import type { Signer } from '@tollgate/ports';
import { conflict, HOLD_NOTICE_MS, keysIn, refusal, trustedKeyOf } from '@tollgate/ports/internal';
import type { OpenFile } from './format.ts';
import { keyPathOf, newKeys, readKeys, withKeys, writeKeys } from './key-file.ts';
import type { Keys } from './key-file.ts';
import { assertJournalAt, openFile, withWriteLock } from './open.ts';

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
 * Signs with the key beside the database, which it creates if nothing has been signed yet. It takes
 * up a new key within `HOLD_NOTICE_MS`, but never in `sign`: callers read `keyId` just before that.
 */
export function keyFileSigner(file: OpenFile): Signer {
  const keyPath = keyPathOf(file.path);
  if (!existsSync(keyPath)) {
    withWriteLock(file.connection, () => {
      if (existsSync(keyPath) || holdsSignatures(file)) return;
      writeKeys(keyPath, newKeys([]), statSync(file.path));
    });
  }
  let version = versionOf(keyPath);
  let keys = readKeys(keyPath);
  let lookedAt = performance.now();

  function look(): void {
    lookedAt = performance.now();
    const latest = versionOf(keyPath);
    if (latest === version) return;
    keys = readKeys(keyPath);
    version = latest;
  }

  return {
    get keyId() {
      try {
        if (performance.now() - lookedAt >= HOLD_NOTICE_MS) look();
      } catch {
        // An action that has happened must still be recorded. The next read reports the file.
      }
      return keys.signer.keyId;
    },
    sign: (message) => keys.signer.sign(message),
    async publicKeys() {
      look();
      return keys.signer.publicKeys();
    },
  };
}

/** Has a journal trust what another has signed. If it has no key yet, it takes the other's. */
export function trustKeysOf(source: OpenFile, target: OpenFile): void {
  const offered = readKeys(keyPathOf(source.path));
  const keyPath = keyPathOf(target.path);
  const own = existsSync(keyPath) || holdsSignatures(target) ? readKeys(keyPath) : offered;
  writeKeys(keyPath, withKeys(own, offered.publicKeys), statSync(target.path));
}

function changeKeys(path: string, change: (keys: Keys) => Keys): Keys {
  assertJournalAt(path);
  return openFile(path, (file) => {
    const keyPath = keyPathOf(file.path);
    const changed = withWriteLock(file.connection, () => {
      const keys = change(readKeys(keyPath));
      writeKeys(keyPath, keys, statSync(file.path));
      return keys;
    });
    file.connection.close();
    return changed;
  });
}

/**
 * Gives the journal at `path` a new default key, and returns its id. The old private key is
 * discarded and its public key stays trusted. Open journals sign with the new one within 250 ms.
 */
export function rotateSigningKey(path: string): { readonly keyId: string } {
  return { keyId: changeKeys(path, ({ publicKeys }) => newKeys(publicKeys)).signer.keyId };
}

function revokedIdIn(pem: string): string {
  try {
    const [key, ...rest] = keysIn(pem).map(trustedKeyOf);
    if (key?.revocation && rest.length === 0) return key.keyId;
  } catch {
    // It is refused below, without a word of what it holds.
  }
  throw refusal('invalid', 'key_invalid', 'Give the `pem` that `runtime.revokeKey` returned.');
}

/** Stores the `pem` that `runtime.revokeKey` gave in the key file of the journal at `path`. */
export function revokeSigningKey(path: string, pem: string): void {
  const keyId = revokedIdIn(pem);
  changeKeys(path, (keys) => {
    if (keyId === keys.signer.keyId)
      throw conflict('key_in_use', `The key ${keyId} is the one that signs. Rotate it first.`);
    if (keys.trusted.some((key) => key.keyId === keyId)) return withKeys(keys, keysIn(pem));
    throw refusal('not_found', 'key_not_found', `The journal ${path} trusts no key ${keyId}.`);
  });
}
