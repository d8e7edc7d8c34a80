/** Freezes plain data, all the way down. Bytes cannot be frozen, and are left as they are. */
export function deepFreeze<Value>(value: Value): Value {
  if (
    typeof value === 'object' &&
    value !== null &&
    !Object.isFrozen(value) &&
    !ArrayBuffer.isView(value)
  ) {
    Object.freeze(value);
    Object.values(value).forEach(deepFreeze);
  }
  return value;
}
