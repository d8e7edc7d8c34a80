import type { Attributes } from '@tollgate/types';
import { inexactNumberIn, tooManyDigits } from '@tollgate/types/internal';
import { usageError } from './failure.ts';

const NUMBER_OR_BOOLEAN = /^(true|false|-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?)$/i;

function typedValue(key: string, text: string): number | boolean {
  if (!NUMBER_OR_BOOLEAN.test(text))
    throw usageError(`--attribute ${key}:= takes a number, true or false; for text, use ${key}=.`);
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined)
    throw usageError(`--attribute ${key} holds ${tooManyDigits(inexact)}, with ${key}=.`);
  return JSON.parse(text.toLowerCase()) as number | boolean;
}

/** Reads `--attribute`. No type is guessed: `key=value` is text, and `key:=value` is not. */
export function parseAttributes(pairs: readonly string[] = []): Attributes | undefined {
  const values = new Map<string, Attributes[string]>();
  for (const pair of pairs) {
    const [, key, sign, text = ''] = /^([^=]+?)(:?=)(.*)$/s.exec(pair) ?? [];
    if (key === undefined) throw usageError('Write each --attribute as key=value.');
    if (values.has(key)) throw usageError(`--attribute ${key} is given twice.`);
    // An unset shell variable must not make one customer of all who have none.
    if (text.trim() === '') throw usageError(`--attribute ${key} has no value.`);
    values.set(key, sign === '=' ? text : typedValue(key, text));
  }
  return values.size > 0 ? Object.fromEntries(values) : undefined;
}
