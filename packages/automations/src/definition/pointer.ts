import { isJsonObject } from '@tollgate/types/internal';
import type { Json } from '@tollgate/types';

/** Names that lead out of a value and into JavaScript's own objects. */
export const FORBIDDEN_KEYS: readonly string[] = ['__proto__', 'constructor', 'prototype'];

const POINTER = /^(\/([^/~]|~[01])*)*$/;
const INDEX = /^(0|[1-9]\d*)$/;

function keysOf(pointer: string): string[] {
  const [, ...escaped] = pointer.split('/');
  return escaped.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What is wrong with an RFC 6901 pointer, if anything. */
export function pointerFault(pointer: string): string | undefined {
  if (!POINTER.test(pointer)) return 'must be a JSON pointer, such as /tickets/0';
  const forbidden = keysOf(pointer).find((key) => FORBIDDEN_KEYS.includes(key));
  return forbidden && `must not go through "${forbidden}"`;
}

function memberOf(value: Json | undefined, key: string): Json | undefined {
  if (isJsonObject(value)) return Object.hasOwn(value, key) ? value[key] : undefined;
  return Array.isArray(value) && INDEX.test(key) ? (value[Number(key)] as Json) : undefined;
}

/** The value that a pointer leads to, if there is one. */
export function valueAt(value: Json | undefined, pointer: string): Json | undefined {
  return keysOf(pointer).reduce(memberOf, value);
}
