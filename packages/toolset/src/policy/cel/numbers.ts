import { isInexact, tooManyDigits } from '@tollgate/types/internal';

// JavaScript reads '' as 0 and '0b11' as 3, and its big integers never overflow. CEL does neither.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?inf(inity)?$/i;

const unreadable = (text: string, what: string): Error =>
  new Error(`${JSON.stringify(text)} is not ${what}`);

export function toInt(value: bigint | number | string): bigint {
  if (typeof value === 'string' && !/^[+-]?0*\d{1,19}$/.test(value))
    throw unreadable(value, 'an int');
  if (typeof value === 'number' && !(Math.abs(value) < 2 ** 63))
    throw new Error('integer overflow');
  const integer = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
  if (BigInt.asIntN(64, integer) !== integer) throw new Error('integer overflow');
  return integer;
}

export function toUint(value: bigint | number | string): bigint {
  if (typeof value === 'string' && !/^0*\d{1,20}$/.test(value)) throw unreadable(value, 'a uint');
  if (typeof value === 'number' && !(value >= 0 && value < 2 ** 64))
    throw new Error('integer overflow');
  const integer = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
  if (BigInt.asUintN(64, integer) !== integer) throw new Error('integer overflow');
  return integer;
}

/** Unlike CEL, this rounds nothing, and refuses "NaN", which would pass every limit. */
export function parseDouble(text: string): number {
  if (INFINITY.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (!DECIMAL.test(text) || !Number.isFinite(Number(text))) throw unreadable(text, 'a number');
  const plain = text.replace(/^[+-]?0*(?=\d)/, '');
  if (isInexact(plain)) throw new Error(`double() was given ${tooManyDigits(plain)}`);
  return Number(text);
}
