import { inspect } from 'node:util';

/** The most text that one result may put into a model's context. */
export const OUTPUT_LIMITS = Object.freeze({ maxLines: 2000, maxBytes: 50 * 1024 });

const encoder = new TextEncoder();
const scratch = new Uint8Array(OUTPUT_LIMITS.maxBytes);

/** The call has happened by now, so a value that JSON cannot hold must not make it look failed. */
function textOf(output: unknown): string {
  if (typeof output === 'string') return output;
  if (output === undefined) return '';
  try {
    const json: unknown = JSON.stringify(output);
    return typeof json === 'string' ? json : inspect(output);
  } catch {
    return inspect(output);
  }
}

function firstLines(text: string): string {
  let end = 0;
  for (let line = 0; line < OUTPUT_LIMITS.maxLines; line++) {
    end = text.indexOf('\n', end) + 1;
    if (end === 0) return text;
  }
  return text.slice(0, end);
}

/** Any output as well-formed text within the limits, cut on a code point. */
export function capOutput(output: unknown, isRepeatable = false): string {
  const text = textOf(output);
  const { read } = encoder.encodeInto(text, scratch);
  const kept = firstLines(text.slice(0, read)).toWellFormed();
  if (kept.length === text.length) return kept;
  const advice = isRepeatable
    ? 'To get the rest, call again for a narrower part.'
    : 'The call has run, so do not repeat it: get the rest with a tool that only reads.';
  return `${kept}\n[Cut after ${Buffer.byteLength(kept)} of ${Buffer.byteLength(text)} bytes. ${advice}]`;
}
