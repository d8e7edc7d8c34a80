import { isJsonObject } from '@tollgate/types/internal';
import type { Json } from '@tollgate/types';

/** The keys that every object seems to have, such as `constructor` and `__proto__`. */
export const INHERITED_KEYS = Object.getOwnPropertyNames(Object.prototype);

/** Whether any object in a value has such a key of its own. */
export function hasInheritedKey(value: Json): boolean {
  const text = JSON.stringify(value);
  return INHERITED_KEYS.some((key) => text.includes(`"${key}":`));
}

/** A copy whose objects have no keys but their own. */
export function withoutPrototypes(value: Json): Json {
  return JSON.parse(JSON.stringify(value), (_, member: unknown): unknown =>
    isJsonObject(member) ? Object.setPrototypeOf(member, null) : member,
  ) as Json;
}
