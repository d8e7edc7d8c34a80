import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import type { Json } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { Duration, Timestamp } from './time.ts';

/** The evaluator reads an object's type from its `constructor` key, which a model could set. */
export function toCel(value: Json): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (!isJsonObject(value)) return value;
  return new Map(Object.entries(value).map(([key, member]) => [key, toCel(member)]));
}

/** What an expression gave, as arguments would hold it: a time and a long integer are text. */
export function fromCel(value: unknown): Json {
  if (value instanceof UnsignedInt) return fromCel(value.value);
  if (value instanceof Timestamp || value instanceof Duration) return value.toString();
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`it gave ${value}`);
  if (typeof value !== 'object' || value === null) return value as Json;
  if (Array.isArray(value)) return value.map(fromCel);
  const members: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(members.map(([key, member]) => [String(key), fromCel(member)]));
}
