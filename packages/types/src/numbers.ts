// `JSON.parse` rounds a number that a double cannot hold, and a rounded id names something else.
// Everything here works on JSON text, before that happens. It scans for numbers and leaves parsing
// to `JSON.parse`, since the parser of lossless-json takes seconds over an image in base64.
// It is an entry point too, for the console's page, which can load nothing that needs Node.
import { compareNumber, isNumber, splitNumber } from 'lossless-json';

/** A double holds every decimal of this many digits. */
const SAFE_DIGITS = 15;
const MAX_NAMED_CHARACTERS = 40;

/** Only a number with more digits, or with an exponent near a double's range, can change. */
const MAY_BE_INEXACT = /(?:^|[\s:,[])-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|(?<![^\s:,[])-?\d[\d.eE+-]*/g;

/** Unknown to whoever wrote the text, so that none of its strings passes for a number. */
const MARK = `number-${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** Whether this is a JSON number that would be written as another, once it is a double. */
export function isInexact(written: string): boolean {
  if (!isNumber(written)) return false;
  const value = Number(written);
  return !Number.isFinite(value) || compareNumber(written, String(value)) !== 0;
}

function* inexactTokens(json: string): Generator<RegExpExecArray, undefined> {
  if (!MAY_BE_INEXACT.test(json)) return;
  let isInString = false;
  for (const token of json.matchAll(ESCAPE_QUOTE_OR_NUMBER)) {
    if (token[0] === '"') isInString = !isInString;
    else if (!isInString && isInexact(token[0])) yield token;
  }
}

/** The first number of a JSON text that parsing would change, as it is written there. */
export function inexactNumberIn(json: string): string | undefined {
  return inexactTokens(json).next().value?.[0];
}

/** Names a number that is refused, and says what to do. It follows a verb, such as "holds". */
export function tooManyDigits(written: string): string {
  const name =
    written.length > MAX_NAMED_CHARACTERS ? `${written.slice(0, MAX_NAMED_CHARACTERS)}…` : written;
  return `the number ${name}, which has too many digits to keep; give it as text`;
}

/** A JSON text in which each number that parsing would change is a string of its digits. */
export function quoteNumbers(json: string, prefix = ''): string {
  let quoted = '';
  let end = 0;
  for (const { 0: written, index } of inexactTokens(json)) {
    quoted += `${json.slice(end, index)}"${prefix}${written}"`;
    end = index + written.length;
  }
  return quoted + json.slice(end);
}

/** Carries such numbers through any parser, as marked strings, until `restoreNumbers`. */
export function protectNumbers(json: string): string {
  return quoteNumbers(json, MARK);
}

/** A JSON text with its protected numbers as they were first written. */
export function restoreNumbers(json: string): string {
  return json.replace(MARKED, '$1');
}

/** The first protected number in a value, as it was written. */
export function protectedNumberIn(value: unknown): string | undefined {
  return inexactNumberIn(restoreNumbers(JSON.stringify(value)));
}

/** Every number in a value. No nesting can exhaust the stack. */
export function numbersIn(value: unknown): number[] {
  // A set's iterator also visits what is added on the way, and each member only once.
  const members = new Set([value]);
  for (const member of members) {
    if (typeof member !== 'object' || member === null) continue;
    for (const inner of Object.values(member)) members.add(inner);
  }
  return [...members].filter((member) => typeof member === 'number');
}

/**
 * Whether a double looks like a long id that has been rounded. This is a guess, for numbers whose
 * text is out of reach. From 1e21, which is past every 64-bit id, a short one is a magnitude.
 */
export function mayBeRoundedId(value: number): boolean {
  const size = Math.abs(value);
  return size > Number.MAX_SAFE_INTEGER && (size < 1e21 || fillsADouble(value));
}

/** The same guess for a long decimal. The slight error of a sum, as of 0.1 and 0.2, is not one. */
export function mayBeRoundedDecimal(value: number): boolean {
  if (Number.isInteger(value) || !fillsADouble(value)) return false;
  return Math.abs(value) >= 1e6 || Math.abs(value - Number(value.toFixed(9))) > 1e-15;
}

function fillsADouble(value: number): boolean {
  return splitNumber(String(value)).digits.length > SAFE_DIGITS;
}

/** Names a number that such a guess refuses, and says what to do. It too follows a verb. */
export function perhapsRounded(value: number): string {
  return `the number ${value}, which may have been rounded from one with too many digits; give it as text`;
}
