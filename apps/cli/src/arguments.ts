import { TollgateError } from '@tollgate/types';
import { inexactNumberIn, isJsonObject, parseJson, tooManyDigits } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';

/** A call's arguments, as a person typed them. */
export function parseArguments(text: string): JsonObject {
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined)
    throw new TollgateError('arguments_invalid', `The arguments hold ${tooManyDigits(inexact)}.`);
  const value = parseJson(text);
  if (isJsonObject(value)) return value;
  const message = 'Give the arguments as one JSON object, such as {"path":"notes.md"}.';
  throw new TollgateError('arguments_invalid', message);
}
