import { z } from 'zod';
import { isJsonObject } from './json.ts';

/** The most that a value may hold, all its levels together. */
export interface SizeLimits {
  readonly maxValues: number;
  readonly maxCharacters: number;
  readonly maxDepth: number;
}

/** A limit as the manual writes it. `toLocaleString` would load locale data on its first use. */
export const figure = (limit: number): string => String(limit).replace(/\B(?=(\d{3})+$)/g, ',');

/** The first limit that a value is past, in words. It looks no further, so a refusal is quick. */
export function excessOf(root: unknown, limits: SizeLimits): string | undefined {
  const { maxValues, maxCharacters, maxDepth } = limits;
  let values = 1;
  let characters = 0;

  function visit(value: unknown, depth: number): string | undefined {
    if (typeof value === 'string') characters += value.length;
    if (characters > maxCharacters) return `must hold at most ${figure(maxCharacters)} characters`;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth > maxDepth) return `must be at most ${maxDepth} levels deep`;
    const keys = Array.isArray(value) ? undefined : Object.keys(value);
    values += (keys ?? (value as unknown[])).length;
    if (values > maxValues) return `must hold at most ${figure(maxValues)} values`;
    for (const key of keys ?? []) characters += key.length;
    for (const member of Object.values(value)) {
      const excess = visit(member, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  }
  return visit(root, 1);
}

const LIMIT = { isLimit: true };
/** The faults of so few cost less than to check each item twice. */
const FEW_ITEMS = 8;
const MAX_BODY_VALUES = 250_000;
const MAX_BODY_DEPTH = 128;

/** Where the text that opens at `start` closes. */
function closingQuote(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let escapes = 0;
    while (json[end - escapes - 1] === '\\') escapes++;
    if (escapes % 2 === 0) return end;
  }
  return json.length;
}

/**
 * The limit that an HTTP body is past, with the field where it passes it. This comes before parsing,
 * which takes a hundred times a body's size in memory if the body is all small values.
 */
export function excessOfBody(json: string): string | undefined {
  let [values, depth, keyAt] = [1, 0, -1];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      if (depth === 1 && keyAt < 0) keyAt = at;
      at = closingQuote(json, at);
    } else if (character === ',') {
      values++;
      if (depth === 1) keyAt = -1;
    } else if (character === '[' || character === '{') {
      depth++;
      if (json[at + 1] !== ']' && json[at + 1] !== '}') values++;
    } else if (character === ']' || character === '}') {
      depth--;
    }
    if (values <= MAX_BODY_VALUES && depth <= MAX_BODY_DEPTH) continue;
    const field = /^"(\w+)"\s*:/.exec(json.slice(keyAt, keyAt + 64))?.[1];
    const limit =
      depth > MAX_BODY_DEPTH
        ? `be at most ${MAX_BODY_DEPTH} levels deep`
        : `hold at most ${figure(MAX_BODY_VALUES)} values`;
    return field ? `${field}: a body must ${limit}.` : `A body must ${limit}.`;
  }
  return undefined;
}

type Guarded<Schema extends z.ZodType> = z.ZodType<z.output<Schema>, z.input<Schema>>;

/** A schema whose value is looked at first. Its types and its JSON Schema stay as they were. */
function guarded<Schema extends z.ZodType>(
  schema: Schema,
  look: (value: unknown, refuse: (message: string) => void) => unknown,
): Guarded<Schema> {
  const guard: z.ZodType = z.preprocess(
    (value, context) =>
      look(value, (message) => context.addIssue({ code: 'custom', message, params: LIMIT })),
    schema,
  );
  return guard as Guarded<Schema>;
}

/** Whether an issue is one of these limits. Its message quotes nothing of the value. */
export const isLimit = (issue: z.core.$ZodIssue): boolean =>
  issue.code === 'custom' && issue.params?.isLimit === true;

/**
 * A list whose length is checked before its items, and its items only up to the first faulty one.
 * zod itself describes the faults of every item, and applies `max` after that.
 */
export function listOf<Item extends z.ZodType>(
  item: Item,
  maxItems: number,
  inAll?: SizeLimits,
): z.ZodType<z.output<Item>[], readonly z.input<Item>[]> {
  return guarded(z.array(item).max(maxItems), (given, refuse) => {
    if (!Array.isArray(given)) return given;
    const list: readonly unknown[] = given;
    if (list.length > maxItems) return refuse(`must have at most ${figure(maxItems)} items`);
    const excess = inAll && excessOf(list, inAll);
    if (excess) return refuse(excess);
    if (list.length <= FEW_ITEMS) return list;
    const faulty = list.findIndex((member) => !item.safeParse(member).success);
    return faulty < 0 ? list : list.slice(0, faulty + 1);
  });
}

/** A map whose number of keys is checked before its members. */
export function recordOf<Member extends z.ZodType>(
  key: z.ZodString,
  member: Member,
  maxKeys: number,
): Guarded<z.ZodRecord<z.ZodString, Member>> {
  return guarded(z.record(key, member), (map, refuse) =>
    isJsonObject(map) && Object.keys(map).length > maxKeys
      ? refuse(`must have at most ${figure(maxKeys)} keys`)
      : map,
  );
}

/** A schema that only sees values within some limits. */
export function sized<Schema extends z.ZodType>(
  schema: Schema,
  limits: SizeLimits,
): Guarded<Schema> {
  return guarded(schema, (value, refuse) => {
    const excess = excessOf(value, limits);
    return excess ? refuse(excess) : value;
  });
}

/** The most items in the lists of a request, which the library and the server both check. */
export const MAX_ITEMS = {
  quotes: 100,
  attachments: 8,
  context: 10_000,
  agents: 1000,
  roles: 1000,
  inputs: 1000,
} as const;

/** Of the text that a list is searched for. */
export const MAX_SEARCH_CHARACTERS = 500;
