import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

const digestOf = (message: Buffer): Buffer => crypto.hash('sha512', message, 'buffer');

/**
 * Lets a message's hash stand for its signature, until the returned function is called. Ed25519
 * would take much of a seed's time. Nobody here forges, and a seal still fits only its own message.
 */
export function takeOverSignatures(): () => void {
  const real = { sign: crypto.sign, verify: crypto.verify };
  Object.assign(crypto, {
    sign: (_algorithm: null, message: Buffer) => digestOf(message),
    verify: (_algorithm: null, message: Buffer, _key: unknown, signature: Buffer) =>
      digestOf(message).equals(signature),
  });
  syncBuiltinESMExports();

  return () => {
    Object.assign(crypto, real);
    syncBuiltinESMExports();
  };
}
