// CEL counts a string in code points, where JavaScript counts UTF-16 units.

const WHITE_SPACE = /\p{White_Space}/u;

export const lowerAscii = (text: string): string =>
  text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export const upperAscii = (text: string): string =>
  text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

export function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && WHITE_SPACE.test(text.charAt(start))) start++;
  while (start < end && WHITE_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function unitsBefore(text: string, position: bigint): number {
  const points = Array.from(text);
  if (position < 0 || position > points.length)
    throw new Error(`index ${position} is out of range`);
  return points.slice(0, Number(position)).join('').length;
}

const positionAt = (text: string, units: number): bigint =>
  BigInt(units < 0 ? -1 : Array.from(text.slice(0, units)).length);

export const indexOf = (text: string, part: string, from = 0n): bigint =>
  positionAt(text, text.indexOf(part, unitsBefore(text, from)));

export const lastIndexOf = (text: string, part: string, from?: bigint): bigint =>
  positionAt(text, text.lastIndexOf(part, from === undefined ? Infinity : unitsBefore(text, from)));

export function substring(text: string, start: bigint, end?: bigint): string {
  if (end === undefined) return text.slice(unitsBefore(text, start));
  if (end < start) throw new Error('a substring ends before it starts');
  return text.slice(unitsBefore(text, start), unitsBefore(text, end));
}

/** With a limit, the last part holds all the rest. */
export function split(text: string, separator: string, limit = -1n): string[] {
  if (limit === 0n) return [];
  const parts = separator === '' ? Array.from(text) : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  const rest = parts.splice(Number(limit) - 1);
  return [...parts, rest.join(separator)];
}
