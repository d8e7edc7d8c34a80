import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The SHA-256 of a text's UTF-8 bytes, in hex. */
export function sha256(text: string): string {
  return hash('sha256', text);
}

/** The SHA-256 of a JSON value in RFC 8785 form, so that key order does not matter. */
export function digestOf(value: unknown): string {
  return sha256(canonicalize(value) ?? 'null');
}
