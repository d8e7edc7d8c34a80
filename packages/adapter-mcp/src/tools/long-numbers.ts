// A listed schema may hold numbers that a double does not, such as the bounds of a 64-bit integer.
// They come from the transport protected, and the tool's own schema has the nearest doubles.
import {
  isJsonObject,
  mayBeRoundedDecimal,
  mayBeRoundedId,
  numbersIn,
  protectedNumberIn,
  restoreNumbers,
} from '@tollgate/types/internal';
import type { Json, JsonObject } from '@tollgate/types';

interface LongNumber {
  readonly written: string;
  /** The keyword that it is the value of, or is listed under. */
  readonly keyword: string;
}

function longNumbersIn(value: Json, keyword = ''): LongNumber[] {
  if (Array.isArray(value)) return value.flatMap((item: Json) => longNumbersIn(item, keyword));
  if (isJsonObject(value))
    return Object.entries(value).flatMap(([key, member]) => longNumbersIn(member, key));
  const written = protectedNumberIn(value);
  if (written === undefined) return [];
  // Some servers write every fraction with 17 digits, and mean 0.1 by 0.10000000000000001.
  const isLong = mayBeRoundedId(Number(written)) || mayBeRoundedDecimal(Number(written));
  return isLong ? [{ written, keyword }] : [];
}

/** The schema as a tool has it. */
export function withNearestDoubles(schema: JsonObject): JsonObject {
  return JSON.parse(restoreNumbers(JSON.stringify(schema))) as JsonObject;
}

/** A value that the schema asks for, and that no call could send. */
export function impossibleChoiceIn(schema: JsonObject): string | undefined {
  return longNumbersIn(schema).find(({ keyword }) => ['enum', 'const'].includes(keyword))?.written;
}

/** The schema's number, such as a default or a bound, whose rounded form is among the arguments. */
export function roundedFrom(schema: JsonObject, args: JsonObject): string | undefined {
  if (protectedNumberIn(schema) === undefined) return undefined;
  const given = numbersIn(args);
  return longNumbersIn(schema).find(({ written }) => given.includes(Number(written)))?.written;
}
