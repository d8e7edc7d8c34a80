import { inexactNumberIn, isJsonObject, tooManyDigits } from '@tollgate/types/internal';
import type { JsonObject } from '@tollgate/types';
import { clip } from '../clip.ts';

const MAX_ARGUMENT_BYTES = 1024 * 1024;
const MAX_ARGUMENT_DEPTH = 64;

/**
 * Why a value cannot be recorded and hashed faithfully, if it cannot. The recursion stops at the
 * depth limit, so no nesting can exhaust the stack.
 */
export function faultIn(value: unknown, depth = 1, takesBigints = false): string | undefined {
  if (typeof value === 'string') return value.isWellFormed() ? undefined : 'hold invalid Unicode';
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : 'hold a number out of range';
  if (typeof value === 'boolean' || value === null || value === undefined) return undefined;
  if (typeof value === 'bigint')
    return takesBigints ? undefined : `hold the bigint ${value}; give it as text`;
  if (typeof value !== 'object') return `hold a ${typeof value}, which is not JSON`;
  if (depth > MAX_ARGUMENT_DEPTH) return `are nested more than ${MAX_ARGUMENT_DEPTH} deep`;
  if (!isPlain(value)) return 'toJSON' in value ? undefined : 'hold an object that is not JSON';
  for (const [key, member] of Object.entries(value)) {
    const fault = faultIn(key) ?? faultIn(member, depth + 1, takesBigints);
    if (fault) return fault;
  }
  return undefined;
}

/** The same for what a schema gives, which is recorded as `textOfOutput` writes it. */
export const faultInOutput = (value: unknown): string | undefined => faultIn(value, 1, true);

/** What a schema gives, as JSON. A bigint is a number, or if that could round it, its digits as text. */
export const textOfOutput = (value: unknown): string =>
  JSON.stringify(value, (_, member: unknown) => {
    if (typeof member !== 'bigint') return member;
    return Number.isSafeInteger(Number(member)) ? Number(member) : String(member);
  });

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return Array.isArray(value) || prototype === Object.prototype || prototype === null;
}

/** Whether a value has only plain objects and lists in it, and so no dates, bigints or the like. */
export function isPlainData(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  return isPlain(value) && Object.values(value).every(isPlainData);
}

/** Why a value that was parsed from this text cannot be used as it was written, if it cannot. */
export function faultInParsed(value: unknown, text: string): string | undefined {
  const inexact = inexactNumberIn(text);
  return faultIn(value) ?? (inexact && `hold ${tooManyDigits(inexact)}`);
}

/** Reads the text of a call's arguments. It is never repaired. */
export function parseArguments(
  text: string,
): { readonly args: JsonObject } | { readonly problem: string } {
  if (Buffer.byteLength(text) > MAX_ARGUMENT_BYTES) {
    return {
      problem: `The arguments are over ${MAX_ARGUMENT_BYTES} bytes. Split the work into smaller calls.`,
    };
  }
  let args: unknown;
  try {
    args = JSON.parse(text);
  } catch {
    return { problem: `The arguments are not valid JSON: ${clip(text.toWellFormed(), 200)}` };
  }
  if (!isJsonObject(args)) return { problem: 'The arguments must be a JSON object.' };
  const fault = faultInParsed(args, text);
  return fault ? { problem: `The arguments ${fault}.` } : { args };
}
