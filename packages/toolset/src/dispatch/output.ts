import { inspect } from 'node:util';
import { messageOf } from '@tollgate/types/internal';

/** The most text that one result may put into a model's context. */
export const OUTPUT_LIMITS = Object.freeze({ maxLines: 2000, maxBytes: 50 * 1024 });

const MAX_NOTE_BYTES = 128;

const encoder = new TextEncoder();
const scratch = Buffer.alloc(OUTPUT_LIMITS.maxBytes);

/** A replacer for what JSON would write as `{}`, or not at all. A bigint keeps its digits as text. */
export function spelledOut(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Error) return messageOf(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

/** The call has happened by now, so a value that JSON cannot hold must not make it look failed. */
function textOf(output: unknown): string {
  if (typeof output === 'string') return output;
  if (typeof output === 'bigint') return String(output);
  if (output === undefined) return '';
  try {
    const json: unknown = JSON.stringify(output, spelledOut);
    return typeof json === 'string' ? json : inspect(output);
  } catch {
    return inspect(output);
  }
}

/** The longest start of a text within these limits. It is a copy, so a huge text can be freed. */
function startOf(text: string, maxLines: number, maxBytes: number): string {
  const { written } = encoder.encodeInto(text, scratch.subarray(0, maxBytes));
  const start = scratch.toString('utf8', 0, written);
  let end = 0;
  for (let line = 0; line < maxLines; line++) {
    end = start.indexOf('\n', end) + 1;
    if (end === 0) return start;
  }
  return start.slice(0, end);
}

/** Any output as well-formed text within the limits, the note of a cut included. */
export function capOutput(output: unknown, isRepeatable = false): string {
  const { maxLines, maxBytes } = OUTPUT_LIMITS;
  const text = textOf(output);
  const whole = startOf(text, maxLines, maxBytes);
  if (whole.length === text.length) return whole;
  const kept = startOf(whole, maxLines - 1, maxBytes - MAX_NOTE_BYTES);
  const advice = isRepeatable
    ? 'To get the rest, call again for a narrower part.'
    : 'The call has run, so do not repeat it: get the rest with a tool that only reads.';
  const note = `[Cut after ${Buffer.byteLength(kept)} of ${Buffer.byteLength(text)} bytes. ${advice}]`;
  return kept.endsWith('\n') ? kept + note : `${kept}\n${note}`;
}
