import { unescape } from 'node:querystring';
import { type Json, type JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { asList, asObject, asText } from '../fields.ts';

const COMBINERS = ['allOf', 'anyOf', 'oneOf'];
const NOT_AT_THE_ROOT = new Set([...COMBINERS, '$ref', 'not', 'enum', 'const', 'required']);
const NAMED_SCHEMAS = /^(properties|patternProperties|\$defs|definitions|dependentSchemas)$/;
const VALUES = /^(const|default|enum|examples)$/;
const INTO_A_BRANCH = /^#\/(allOf|anyOf|oneOf)\/(\d+)/;

/** What a schema says of an object's fields. */
interface Fields {
  readonly properties: ReadonlyMap<string, Json>;
  readonly required: readonly string[];
}

const NO_FIELDS: Fields = { properties: new Map(), required: [] };

/**
 * A tool's schema in the form that every provider takes: a plain object at the root, in draft
 * 2020-12. It only guides the model, and may allow more than the original, which checks each call.
 */
export function objectRooted(original: JsonObject): JsonObject {
  const root = withBranchesDefined(original);
  const { properties, required } = fieldsOf(root, root, new Map());
  const description = [asText(root.description), describeChoice(root)].filter(Boolean).join(' ');
  return {
    ...Object.fromEntries(Object.entries(root).filter(([key]) => !NOT_AT_THE_ROOT.has(key))),
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    ...(description && { description }),
  };
}

/** The root's branches are about to go, so one that is referred to gets a place in `$defs`. */
function withBranchesDefined(original: JsonObject): JsonObject {
  const moves = new Map<string, string[]>();
  const move = (_pointer: string, combiner: string, index: string): string => {
    const name = `root_${combiner}_${index}`;
    moves.set(name, [combiner, index]);
    return `#/$defs/${name}`;
  };
  const root = asObject(upgrade(original, (ref) => ref.replace(INTO_A_BRANCH, move)));
  if (moves.size === 0) return root;
  const $defs: Record<string, Json> = { ...asObject(root.$defs) };
  for (const [name, steps] of moves) $defs[name] = follow(root, steps) ?? {};
  return { ...root, $defs };
}

/** A copy without `$schema`, with draft-07's tuples as 2020-12 writes them. */
function upgrade(schema: Json, mapRef: (ref: string) => string): Json {
  if (typeof schema === 'string') return schema.toWellFormed();
  if (!isJsonObject(schema)) {
    return Array.isArray(schema) ? asList(schema).map((item) => upgrade(item, mapRef)) : schema;
  }
  const isTuple = Array.isArray(schema.items);
  const entries = Object.entries(schema).flatMap(([key, value]): [string, Json][] => {
    if (key === '$schema') return [];
    if (key === '$ref') return [[key, mapRef(asText(value))]];
    if (VALUES.test(key)) return [[key, value]];
    if (NAMED_SCHEMAS.test(key)) {
      const named = Object.entries(asObject(value));
      return [[key, Object.fromEntries(named.map(([name, sub]) => [name, upgrade(sub, mapRef)]))]];
    }
    if (isTuple && key === 'items') return [['prefixItems', upgrade(value, mapRef)]];
    return [[isTuple && key === 'additionalItems' ? 'items' : key, upgrade(value, mapRef)]];
  });
  return Object.fromEntries(entries);
}

/** `known` ends a circle of references, and keeps a schema that many refer to from being reread. */
function fieldsOf(schema: Json | undefined, root: JsonObject, known: Map<Json, Fields>): Fields {
  if (!isJsonObject(schema)) return NO_FIELDS;
  const seen = known.get(schema);
  if (seen) return seen;
  known.set(schema, NO_FIELDS);
  const branches = (key: string): Fields[] =>
    asList(schema[key]).map((branch) => fieldsOf(branch, root, known));
  const fields = merge('allOf', [
    {
      properties: new Map(Object.entries(asObject(schema.properties))),
      required: asList(schema.required).map(asText),
    },
    fieldsOf(resolve(root, asText(schema.$ref)), root, known),
    ...branches('allOf'),
    merge('anyOf', branches('anyOf')),
    merge('anyOf', branches('oneOf')),
  ]);
  known.set(schema, fields);
  return fields;
}

function merge(combiner: 'allOf' | 'anyOf', branches: readonly Fields[]): Fields {
  const forms = new Map<string, Map<string, Json>>();
  for (const [name, form] of branches.flatMap(({ properties }) => [...properties])) {
    forms.set(name, (forms.get(name) ?? new Map<string, Json>()).set(JSON.stringify(form), form));
  }
  const properties = [...forms].map(([name, distinct]): [string, Json] => {
    const [only = {}, ...others] = distinct.values();
    return [name, others.length > 0 ? { [combiner]: [only, ...others] } : only];
  });
  const required = [...new Set(branches.flatMap((branch) => branch.required))].filter(
    (name) => combiner === 'allOf' || branches.every((branch) => branch.required.includes(name)),
  );
  return { properties: new Map(properties), required };
}

/** Says in words which fields go together, since the merged form no longer does. */
function describeChoice(root: JsonObject): string {
  const known = new Map<Json, Fields>();
  const sets = asList(root.oneOf ?? root.anyOf).map((branch) => {
    const { properties, required } = fieldsOf(branch, root, known);
    const names = required.map((name) => {
      const tag = asObject(properties.get(name)).const;
      return tag === undefined ? name : `${name}: ${JSON.stringify(tag)}`;
    });
    return `{${names.join(', ')}}`;
  });
  return new Set(sets).size > 1 ? `Give one of these sets of fields: ${sets.join(' or ')}.` : '';
}

/** Only a pointer into the schema itself is followed. */
function resolve(root: JsonObject, ref: string): Json | undefined {
  if (!ref.startsWith('#/')) return undefined;
  const steps = unescape(ref).split('/').slice(1);
  return follow(
    root,
    steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~')),
  );
}

function follow(root: Json, steps: readonly string[]): Json | undefined {
  return steps.reduce<Json | undefined>(
    (value, step) => (Array.isArray(value) ? asList(value)[Number(step)] : asObject(value)[step]),
    root,
  );
}
