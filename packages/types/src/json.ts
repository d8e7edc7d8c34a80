import { z } from 'zod';
import { mayBeRoundedId, numbersIn, perhapsRounded } from './numbers.ts';

/** A value that survives `JSON.stringify` unchanged. */
export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

/** A JSON object. */
export interface JsonObject {
  readonly [key: string]: Json;
}

/** Whether a parsed JSON value is an object, and not a list or a scalar. */
export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

// These pass parsed JSON through untouched. zod's own would copy it, and drop `__proto__` keys.
export const json = z.custom<Json>((value) => value !== undefined);
export const jsonObject = z.custom<JsonObject>(isJsonObject);

/** The value that a text holds, or `undefined` if it is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** A refinement for what a program passes on from a person, and may have parsed carelessly. */
export function refuseRoundedIds(value: Json, context: z.RefinementCtx): void {
  const suspect = numbersIn(value).find(mayBeRoundedId);
  if (suspect !== undefined) context.addIssue(`holds ${perhapsRounded(suspect)}`);
}
