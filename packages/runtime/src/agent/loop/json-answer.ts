import { faultInParsed } from '@tollgate/toolset/internal';
import type { Json } from '@tollgate/types';
import { parseJson } from '@tollgate/types/internal';

/** Reads a model's JSON, which it often wraps in a code fence. It is never repaired. */
export function parseJsonAnswer(text: string): { value: Json } | { problem: string } {
  const start = text.indexOf('```');
  const fenced = text.slice(start + 3, text.lastIndexOf('```')).replace(/^json/i, '');
  for (const candidate of start === -1 ? [text] : [text, fenced]) {
    const value = parseJson(candidate);
    if (value === undefined) continue;
    const fault = faultInParsed(value, candidate);
    return fault ? { problem: `its values ${fault}` } : { value };
  }
  return { problem: 'it is not JSON' };
}
