import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

/** One DER value. */
function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts) => der(0x30, ...parts);
const ED25519 = sequence(der(0x06, [43, 101, 112]));
const NAME = sequence(der(0x31, sequence(der(0x06, [85, 4, 3]), der(0x0c, 'gateway'))));
const VALIDITY = sequence(der(0x17, '200101000000Z'), der(0x18, '99991231235959Z'));
const LOOPBACK = sequence(der(0x06, [85, 29, 17]), der(0x04, sequence(der(0x87, [127, 0, 0, 1]))));

/** A self-signed certificate for 127.0.0.1 and its key, as PEM. Node has no call that makes one. */
export function selfSigned() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const [version, serial] = [der(0xa0, der(0x02, [2])), der(0x02, [1])];
  const subjectKey = publicKey.export({ type: 'spki', format: 'der' });
  const extensions = der(0xa3, sequence(LOOPBACK));
  const signed = sequence(version, serial, ED25519, NAME, VALIDITY, NAME, subjectKey, extensions);
  const whole = sequence(signed, ED25519, der(0x03, [0], sign(null, signed, privateKey)));
  return {
    cert: new X509Certificate(whole).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
}
