/** Freezes plain data, all the way down. Bytes cannot be frozen, and are left as they are. */
export function deepFreeze<Value>(value: Value): Value {
  if (
    typeof value === 'object' &&
    value !== null &&
    !Object.isFrozen(value) &&
    !ArrayBuffer.isView(value)
  ) {
    Object.freeze(value);
    for (const member of Object.values(value)) if (typeof member === 'object') deepFreeze(member);
  }
  return value;
}
