// A reply or a printed value is compared as lines, one for each thing that a program could rely on.
// Today's code keeps a promise if it has every line of the release's. It may have more.

/** The members whose values programs branch on. */
const CHOICES = /\.(status|state|code|kind|type|decision|outcome)$/;

/** Text that differs from run to run: ids, hashes, keys, tokens, ports. */
const RANDOM = /[\w+/=-]{20,}|\b[0-9a-f]{12}\b|(?<=127\.0\.0\.1:)\d+/g;

/** The members whose values are not promised: times, wording, and the number of a format. */
const VARYING = /(At|Ms|\.(at|time|message|v))$/;

type Describe = (value: unknown, path: string) => string;

function flatten(value: unknown, path: string, describe: Describe): string[] {
  if (Array.isArray(value))
    return [`${path}: list`, ...value.flatMap((item) => flatten(item, path + tag(item), describe))];
  if (typeof value !== 'object' || value === null) return [`${path}: ${describe(value, path)}`];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, `${path}.${key}`, describe));
}

/** Items are told apart by their type, not their place, since a list may gain some. */
function tag(item: unknown): string {
  const { type } = (item ?? {}) as { readonly type?: unknown };
  return typeof type === 'string' ? `[${type}]` : '[]';
}

/** Each member of a JSON value with its type, or with its value if that is a choice. */
export function fieldsOf(value: unknown, name: string): string[] {
  return flatten(value, name, (leaf, path) =>
    leaf === null || typeof leaf === 'boolean' || CHOICES.test(path)
      ? JSON.stringify(leaf)
      : typeof leaf,
  );
}

/** Each member of a JSON value with its value, but for what is random or varies. */
export function valuesOf(value: unknown, name: string): string[] {
  return flatten(value, name, (leaf, path) =>
    VARYING.test(path) ? typeof leaf : JSON.stringify(leaf).replace(RANDOM, '…'),
  );
}

/** Facts as a text, which an upgrade step can edit. */
export const textOf = (facts: readonly string[]): string => [...new Set(facts)].join('\n') + '\n';

/** The lines of a release's text that are not among today's facts. */
export function lostFrom(expected: string, today: readonly string[]): string[] {
  const kept = new Set(today);
  return expected.split('\n').filter((line) => line !== '' && !kept.has(line));
}
