import type { Automation, Automations } from '@tollgate/automations';
import type { Json } from '@tollgate/types';
import { inexactNumberIn, parseJson, tooManyDigits } from '@tollgate/types/internal';
import { usageError } from '../../failure.ts';
import { readAttachments } from '../run/attachments.ts';

type Given = Pick<Parameters<Automations['start']>[1], 'inputs' | 'attachments'>;

function parseValue(name: string, type: string, text: string): Json {
  if (type === 'string') return text;
  const inexact = inexactNumberIn(text);
  if (inexact !== undefined) throw usageError(`--input ${name} holds ${tooManyDigits(inexact)}.`);
  const value = parseJson(type === 'boolean' ? text.toLowerCase() : text);
  if (value !== undefined) return value;
  throw usageError(`--input ${name} must be of the type ${type}, written as in JSON.`);
}

/** Reads each `name=value` as the type that the automation declares for it. */
export async function readInputs(
  cwd: string,
  { inputs: declared }: Automation,
  pairs: readonly string[],
): Promise<Given> {
  const values = new Map<string, Json>();
  const files = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, text = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw usageError(`Write --input ${pair} as name=value.`);
    if (values.has(name) || files.has(name)) throw usageError(`--input ${name} is given twice.`);
    // A name that is not declared is refused when the run starts, with those that are.
    const type = declared[name]?.type ?? 'string';
    if (type === 'attachment') files.set(name, text);
    else values.set(name, parseValue(name, type, text));
  }
  const read = await readAttachments(cwd, [...files.values()], '--input');
  const attachments = [...files.keys()].flatMap((name, index) => {
    const file = read[index];
    return file ? [[name, { bytes: file.bytes, mimeType: file.mimeType }] as const] : [];
  });
  return { inputs: Object.fromEntries(values), attachments: Object.fromEntries(attachments) };
}
