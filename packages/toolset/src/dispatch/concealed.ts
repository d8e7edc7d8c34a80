// Which of a call's arguments go to its handler and its policy, and into no record.
import type { Json, Path, Proposal, Redactor } from '@tollgate/types';
import { namesSecret, REDACTED, replaced, textsIn, valueAt } from '@tollgate/types/internal';
import { textOfOutput } from '../schema/arguments.ts';
import type { CompiledSchema } from '../schema/schema.ts';

const DATE = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[+-][\d:]+)?)?$/;
/** What a transform adds to a text, such as a folder or a prefix, has shorter words than a secret. */
const MIN_ADDED_SECRET_CHARACTERS = 12;
/** A shorter text may be part of another by chance. */
const MIN_QUOTED_CHARACTERS = 4;

/** A call's arguments as a record has them, and the places where the handler gets something else. */
export interface ShownArguments extends Pick<Proposal, 'concealed'> {
  readonly args: Json;
}

interface Concealment {
  readonly path: Path;
  readonly standIn: string;
  readonly varies?: true;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The text that was given at a place, or at one that a transform has made an object of. */
function sourceOf(given: Json, path: Path): string | undefined {
  const along = path.map((_, end) => valueAt(given, path.slice(0, end + 1)));
  return along.find((value) => typeof value === 'string');
}

/** The words that a text adds to its source, if it still holds that. */
function addedTo(source: string, text: string): string[] | undefined {
  const [kept, words] = [new Set(wordsOf(source)), new Set(wordsOf(text))];
  if (kept.size === 0 || ![...kept].every((word) => words.has(word))) return undefined;
  return text.split(/[^\p{L}\p{N}]+/u).filter((word) => !kept.has(word.toLowerCase()));
}

/** The texts of a schema's output that are not what was given, reworded, or in the schema itself. */
function newTexts(schema: CompiledSchema, given: Json, output: Json): [Path, string][] {
  const changed = [...textsIn(output)].filter(([path, text]) => {
    const before = valueAt(given, path);
    return before === undefined ? schema.transforms : before !== text;
  });
  if (changed.length === 0) return [];
  const open = [...textsIn([given, schema.jsonSchema])].flatMap(([path, text]) => [...path, text]);
  const known = new Set(wordsOf(`${open.join(' ')} ${JSON.stringify(given)}`));
  return changed.filter(([path, text]) => {
    const [words, source] = [wordsOf(text), sourceOf(given, path)];
    if (
      source === undefined ? /^\d{10,13}$/.test(text) : words.join('') === wordsOf(source).join('')
    )
      return false;
    return !DATE.test(text) && !words.every((word) => known.has(word));
  });
}

/**
 * What a transform has looked up. An id that it generates is not that, and must be recorded, since a
 * rerun needs the same one. Applying the schema again tells the two apart.
 */
async function madeValues(
  schema: CompiledSchema,
  given: Json,
  output: Json,
  value: unknown,
): Promise<Concealment[]> {
  // A long bigint is a number, though it is recorded as text.
  const texts = newTexts(schema, given, output).filter(
    ([path]) => typeof valueAt(value, path) !== 'bigint',
  );
  if (texts.length === 0) return [];
  const second = await schema.check(structuredClone(given));
  const again: unknown = 'value' in second ? JSON.parse(textOfOutput(second.value)) : output;
  return texts.flatMap(([path, text]): Concealment[] => {
    const source = sourceOf(given, path);
    const concealment = { path, standIn: source ?? REDACTED };
    if (valueAt(again, path) === text) return [concealment];
    const key = String(path.at(-1)).replace(/(?<=[a-z])(?=[A-Z])/g, '_');
    const isId = /idempotency/i.test(key) || !namesSecret(key);
    return isId && (source === undefined || addedTo(source, text))
      ? []
      : [{ ...concealment, varies: true }];
  });
}

/** The `writeOnly` fields, also where a transform has moved their values to. */
function writeOnlyValues(schema: CompiledSchema, given: Json, output: Json): Concealment[] {
  const paths = schema.writeOnlyIn(given);
  if (paths.length === 0) return [];
  const secrets = paths.flatMap((path) => scalarsIn(valueAt(given, path) as Json));
  const quoted = secrets.filter(({ length }) => length >= MIN_QUOTED_CHARACTERS);
  const moved = [...textsIn(output)]
    .filter(([path, text]) => text !== valueAt(given, path))
    .filter(([, text]) => quoted.some((secret) => text.includes(secret)))
    .map(([path]) => path);
  return [...paths, ...moved]
    .filter((path) => valueAt(output, path) !== undefined)
    .map((path) => ({ path, standIn: REDACTED }));
}

const scalarsIn = (value: Json | undefined): string[] =>
  typeof value === 'number' ? [String(value)] : [...textsIn(value)].map(([, text]) => text);

/** A schema's output, less `writeOnly` fields, what its transforms look up, and known secrets. */
export async function shownArguments(
  schema: CompiledSchema,
  given: Json,
  value: unknown,
  redactor: Redactor,
): Promise<ShownArguments> {
  const output = JSON.parse(textOfOutput(value)) as Json;
  const known = [...textsIn(output)].flatMap(([path, text]): Concealment[] => {
    const standIn = redactor.redactKnown(text);
    return standIn === text ? [] : [{ path, standIn }];
  });
  const made = await madeValues(schema, given, output, value);
  // Of two for one place, the later hides more.
  const all = [...known, ...made, ...writeOnlyValues(schema, given, output)];
  if (all.length === 0) return { args: output };
  const standIns = all.map(({ path, standIn }) => [path, redactor.redactKnown(standIn)] as const);
  const places = new Map(
    [...all, ...made].map(({ path, varies }) => [JSON.stringify(path), { path, varies }]),
  );
  return { args: replaced(output, standIns), concealed: [...places.values()] };
}

/** What a call's result must not repeat. */
export function secretsOf(shown: ShownArguments, output: Json): string[] {
  return (shown.concealed ?? []).flatMap(({ path }) => {
    const standIn = String(valueAt(shown.args, path));
    return scalarsIn(valueAt(output, path) as Json).flatMap((text) => {
      const added = standIn === REDACTED ? undefined : addedTo(standIn, text);
      if (added) return added.filter(({ length }) => length >= MIN_ADDED_SECRET_CHARACTERS);
      // The rest of a text that only quotes a known secret is ordinary.
      return standIn !== REDACTED && standIn.includes(REDACTED) ? [] : text;
    });
  });
}
