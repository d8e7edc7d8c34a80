import { OptionError, textsIn } from '@tollgate/types/internal';
import type { Json, JsonObject, Path, Redactor } from '@tollgate/types';
import type { Automation } from './checked.ts';
import type { InputDefinition } from './definition.ts';

export const isRequired = (input: InputDefinition): boolean =>
  input.default === undefined && input.optional !== true;

export const isOfType = ({ type }: InputDefinition, value: Json): boolean =>
  type === 'json' || typeof value === type;

const invalid = (name: string, problem: string): OptionError =>
  new OptionError('automation_input_invalid', ['inputs', name], problem);

/** A definition and a run's inputs are kept for good, and a step could not use them redacted. */
export function refuseSecrets(redactor: Redactor, value: Json, code: string, place: Path): void {
  for (const [path, text] of textsIn(value)) {
    if (redactor.redact(text) === text) continue;
    const problem = 'holds a secret. Give its name, and have the tool look it up.';
    throw new OptionError(code, [...place, ...path], problem);
  }
}

/** A run's inputs with their defaults, once they and the names of its attachments are in order. */
export function checkInputs(
  { inputs: declared }: Automation,
  given: JsonObject,
  attached: readonly string[],
): JsonObject {
  const values = new Map(Object.entries(given));
  const unknown = [...values.keys(), ...attached].find((name) => !Object.hasOwn(declared, name));
  if (unknown !== undefined) {
    const known = Object.keys(declared).join(', ') || 'none';
    throw invalid(unknown, `the automation has no such input (it has: ${known}).`);
  }
  for (const [name, input] of Object.entries(declared)) {
    const value = values.has(name) ? values.get(name) : input.default;
    const isAttached = attached.includes(name);
    if (value === undefined && !isAttached && isRequired(input))
      throw invalid(name, `is required; give it as ${input.type}.`);
    const isWrongValue = value !== undefined && !isOfType(input, value);
    if (isWrongValue || (isAttached && input.type !== 'attachment'))
      throw invalid(name, `must be of the type ${input.type}.`);
    if (value !== undefined) values.set(name, value);
  }
  return Object.fromEntries(values);
}
