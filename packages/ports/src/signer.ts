import { createHash, createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import { TollgateError } from '@tollgate/types';

/** Signs with an Ed25519 key that is kept outside the database. */
export interface Signer {
  /** The id of the key that signs now. */
  readonly keyId: string;
  /** The signature of the message's UTF-8 bytes, in base64url. */
  sign(message: string): Promise<string>;
  /** The current and the retired public keys, as PEM: all that this signer's journal trusts. */
  publicKeys(): Promise<readonly string[]>;
}

/** Checks a signature against a fixed set of public keys. */
export type Verifier = (
  message: string,
  keyId: string,
  signature: string,
) => 'valid' | 'invalid' | 'unknown_key';

function readKey(read: (pem: string) => KeyObject, pem: string): KeyObject {
  let cause: unknown;
  try {
    const key = read(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch (error) {
    cause = error;
  }
  throw new TollgateError('key_invalid', 'Give an Ed25519 key in PEM form.', { cause });
}

function idOf(publicKey: KeyObject): string {
  const bytes = publicKey.export({ type: 'spki', format: 'der' });
  return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
}

/** A signer from a PEM private key. To rotate, pass a new key and the old public keys. */
export function ed25519Signer(
  privateKeyPem: string,
  retiredPublicKeys: readonly string[] = [],
): Signer {
  const privateKey = readKey(createPrivateKey, privateKeyPem);
  const publicKey = createPublicKey(privateKey);
  const publicKeys = [publicKey, ...retiredPublicKeys.map((pem) => readKey(createPublicKey, pem))];
  const pems = publicKeys.map((key) => key.export({ type: 'spki', format: 'pem' }).toString());
  return {
    keyId: idOf(publicKey),
    sign: async (message) => sign(null, Buffer.from(message), privateKey).toString('base64url'),
    publicKeys: async () => pems,
  };
}

/** A verifier that trusts exactly these PEM public keys. */
export function ed25519Verifier(publicKeys: readonly string[]): Verifier {
  const keys = publicKeys.map((pem) => readKey(createPublicKey, pem));
  const byId = new Map(keys.map((key) => [idOf(key), key]));
  return (message, keyId, signature) => {
    const key = byId.get(keyId);
    if (!key) return 'unknown_key';
    // Decoding skips stray characters, so a respelt signature would otherwise pass.
    const bytes = Buffer.from(signature, 'base64url');
    const isValid =
      bytes.toString('base64url') === signature && verify(null, Buffer.from(message), key, bytes);
    return isValid ? 'valid' : 'invalid';
  };
}
