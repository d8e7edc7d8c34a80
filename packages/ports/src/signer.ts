import { createHash, createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import { TollgateError } from '@tollgate/types';

/** Signs with an Ed25519 key that is kept outside the database. */
export interface Signer {
  /** The id of the key that signs now. */
  readonly keyId: string;
  /** The signature of the message's UTF-8 bytes, in base64url. */
  sign(message: string): Promise<string>;
  /**
   * The current and the retired public keys, as PEM: all that this signer's journal trusts. A revoked
   * one is among them as the text that `runtime.revokeKey` gave.
   */
  publicKeys(): Promise<readonly string[]>;
}

/** Where trust in a key ends: at the checkpoint of this `size` and `root`. */
export interface Revocation {
  readonly size: number;
  readonly root: string;
  /** How long the log was when the key was revoked. The leaves past `size` may be the thief's. */
  readonly sizeThen: number;
}

/** A public key, as a verifier knows it. */
export interface TrustedKey {
  readonly keyId: string;
  readonly key: KeyObject;
  readonly revocation?: Revocation;
}

/** Checks a signature against a fixed set of public keys. A `revoked` one is valid, by such a key. */
export interface Verifier {
  (
    message: string,
    keyId: string,
    signature: string,
  ): 'valid' | 'revoked' | 'invalid' | 'unknown_key';
  readonly keys: ReadonlyMap<string, TrustedKey>;
}

/** No other program takes a block with this label for a key, so one that knows no better distrusts it. */
const REVOKED = 'TOLLGATE REVOKED KEY';
const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----([^-]+)-----END \1-----/g;

/** The PEM blocks in a text. A variable's line breaks often arrive as spaces, or as a backslash and an n. */
export function keysIn(text: string): string[] {
  return [...text.replace(/\\[rn]/g, ' ').matchAll(PEM_BLOCK)].map(([, label = '', body = '']) =>
    pemOf(label, body.replace(/\s/g, '')),
  );
}

function pemOf(label: string, base64: string): string {
  const lines = base64.match(/.{1,64}/g) ?? [];
  return [`-----BEGIN ${label}-----`, ...lines, `-----END ${label}-----`, ''].join('\n');
}

function readKey(read: () => KeyObject): KeyObject {
  let cause: unknown;
  try {
    const key = read();
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch (error) {
    cause = error;
  }
  throw new TollgateError('key_invalid', 'Give an Ed25519 key in PEM form.', { cause });
}

const bytesOf = (publicKey: KeyObject): Buffer => publicKey.export({ type: 'spki', format: 'der' });

const idOf = (publicKey: KeyObject): string =>
  createHash('sha256').update(bytesOf(publicKey)).digest('hex').slice(0, 16);

/** A revoked key's block holds its SPKI, the two sizes as 8 bytes each, and the root. */
const [SIZE_AT, SIZE_THEN_AT, ROOT_AT, REVOKED_BYTES] = [44, 52, 60, 92];

export function revokedKeyText(key: KeyObject, { size, sizeThen, root }: Revocation): string {
  const bytes = Buffer.concat([bytesOf(key), Buffer.alloc(16), Buffer.from(root, 'base64')]);
  bytes.writeBigUInt64BE(BigInt(size), SIZE_AT);
  bytes.writeBigUInt64BE(BigInt(sizeThen), SIZE_THEN_AT);
  return pemOf(REVOKED, bytes.toString('base64'));
}

/** Reads one PEM block: a public key, a revoked one, or the private key of either. */
export function trustedKeyOf(pem: string): TrustedKey {
  if (!pem.includes(REVOKED)) {
    const key = readKey(() => createPublicKey(pem));
    return { keyId: idOf(key), key };
  }
  const bytes = Buffer.from(pem.replace(/-----[A-Z ]+-----/g, ''), 'base64');
  const spki = bytes.length === REVOKED_BYTES ? bytes.subarray(0, SIZE_AT) : Buffer.alloc(0);
  const key = readKey(() => createPublicKey({ key: spki, type: 'spki', format: 'der' }));
  const revocation = {
    size: Number(bytes.readBigUInt64BE(SIZE_AT)),
    sizeThen: Number(bytes.readBigUInt64BE(SIZE_THEN_AT)),
    root: bytes.subarray(ROOT_AT).toString('base64'),
  };
  return { keyId: idOf(key), key, revocation };
}

/** Of several texts for one key, the one that trusts it least counts. */
function byId(pems: readonly string[]): Map<string, TrustedKey> {
  const trustsLess = (
    { revocation: one }: TrustedKey,
    { revocation: other }: TrustedKey,
  ): boolean =>
    one !== undefined && (!other || (one.size - other.size || other.sizeThen - one.sizeThen) < 0);
  const keys = new Map<string, TrustedKey>();
  for (const key of pems.map(trustedKeyOf)) {
    const other = keys.get(key.keyId);
    if (!other || trustsLess(key, other)) keys.set(key.keyId, key);
  }
  return keys;
}

const textOf = ({ key, revocation }: TrustedKey): string =>
  revocation
    ? revokedKeyText(key, revocation)
    : pemOf('PUBLIC KEY', bytesOf(key).toString('base64'));

/** A signer from a PEM private key. To rotate, pass a new key and the old public keys. */
export function ed25519Signer(
  privateKeyPem: string,
  retiredPublicKeys: readonly string[] = [],
): Signer {
  const privateKey = readKey(() => createPrivateKey(privateKeyPem));
  const keyId = idOf(createPublicKey(privateKey));
  const keys = byId([privateKeyPem, ...retiredPublicKeys]);
  if (keys.get(keyId)?.revocation)
    throw new TollgateError('key_invalid', `The key ${keyId} is revoked. Sign with a new one.`);
  const pems = [...keys.values()].map(textOf);
  return {
    keyId,
    sign: async (message) => sign(null, Buffer.from(message), privateKey).toString('base64url'),
    publicKeys: async () => pems,
  };
}

/** A verifier that trusts exactly these PEM public keys. */
export function ed25519Verifier(publicKeys: readonly string[]): Verifier {
  const keys = byId(publicKeys);
  function check(message: string, keyId: string, signature: string): ReturnType<Verifier> {
    const { key, revocation } = keys.get(keyId) ?? {};
    if (!key) return 'unknown_key';
    // Decoding skips stray characters, so a respelt signature would otherwise pass.
    const bytes = Buffer.from(signature, 'base64url');
    const isValid =
      bytes.toString('base64url') === signature && verify(null, Buffer.from(message), key, bytes);
    if (!isValid) return 'invalid';
    return revocation ? 'revoked' : 'valid';
  }
  return Object.assign(check, { keys });
}
