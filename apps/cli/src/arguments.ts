import { TollgateError } from '@tollgate/types';
import { inexactNumberIn, isJsonObject, tooManyDigits } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';

/** A call's arguments, as a person typed them. */
export function parseArguments(text: string): JsonObject {
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined)
    throw new TollgateError('arguments_invalid', `The arguments hold ${tooManyDigits(inexact)}.`);
  let cause: unknown;
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) return value;
  } catch (error) {
    cause = error;
  }
  const message = 'Give the arguments as one JSON object, such as {"path":"notes.md"}.';
  throw new TollgateError('arguments_invalid', message, { cause });
}
