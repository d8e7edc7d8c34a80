import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The SHA-256 of some bytes, or of a text in UTF-8, in hex. */
export function sha256(content: string | Uint8Array): string {
  return hash('sha256', content);
}

/** The SHA-256 of a JSON value in RFC 8785 form, so that key order does not matter. */
export function digestOf(value: unknown): string {
  return sha256(canonicalize(value) ?? 'null');
}
