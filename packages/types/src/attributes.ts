import { z } from 'zod';
import { isJsonObject } from './json.ts';
import { mayBeRoundedId, perhapsRounded } from './numbers.ts';
import { recordOf } from './size.ts';

const MAX_KEYS = 32;
const MAX_TEXT_CHARACTERS = 256;

const KEY = /^[A-Za-z][\w.-]{0,63}$/;
const KEY_RULE =
  'a key must be 1 to 64 letters, digits, "_", "." and "-", must start with a letter, and cannot be "constructor" or "prototype"';

const isKey = (key: string): boolean =>
  KEY.test(key) && key !== 'constructor' && key !== 'prototype';

const Scalar = z.union(
  [z.string(), z.number(), z.boolean()],
  'must be a text, a finite number, true or false',
);

/** As they are stored. No limit applies here, so that a change of one leaves old events readable. */
export const StoredAttributes: z.ZodType<Attributes> = z.record(z.string(), Scalar);

/** What the application says of a session, such as whose it is. No model can set these. */
export type Attributes = Readonly<Record<string, string | number | boolean>>;

function faultIn(value: Attributes[string]): string | undefined {
  if (typeof value === 'boolean') return undefined;
  if (typeof value === 'number')
    return mayBeRoundedId(value) ? `holds ${perhapsRounded(value)}` : undefined;
  if (value.length > MAX_TEXT_CHARACTERS)
    return `must be at most ${MAX_TEXT_CHARACTERS} characters`;
  return /\p{Cs}/u.test(value)
    ? 'must be well-formed text, with no half of a character'
    : undefined;
}

const Value = Scalar.superRefine((value, context) => {
  const fault = faultIn(value);
  if (fault) context.addIssue(fault);
});

/** zod would drop `__proto__` without a word, and does not say what a key must be. */
function checkKeys(map: unknown, context: z.RefinementCtx): unknown {
  const keys = isJsonObject(map) ? Object.keys(map) : [];
  const faulty = keys.length > MAX_KEYS ? undefined : keys.find((key) => !isKey(key));
  if (faulty !== undefined)
    context.addIssue(`has the key ${JSON.stringify(faulty.slice(0, 65))}, but ${KEY_RULE}`);
  return map;
}

/** Attributes as an application gives them. */
export const AttributesOption = z.preprocess(
  checkKeys,
  recordOf(z.string(), Value, MAX_KEYS),
) as z.ZodType as z.ZodType<Attributes, Attributes>;
