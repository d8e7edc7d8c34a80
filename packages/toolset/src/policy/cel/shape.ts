import type { Json } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { clip } from '../../clip.ts';

const MAX_DESCRIPTION_CHARACTERS = 200;

export type Literal = string | number | bigint | boolean | null;

/** Values of one simple kind. `other` is bytes, a timestamp or a duration. */
export interface Scalar {
  readonly kind: 'null' | 'bool' | 'number' | 'string' | 'type' | 'other';
  /** All that it can be, if that is known. */
  readonly values?: readonly Literal[];
  /** What else is known of it, with words for that. */
  readonly only?: {
    readonly description: string;
    readonly admits: (value: Literal) => boolean;
    readonly mayStartWith?: (prefix: string) => boolean;
    readonly mayHold?: (part: string) => boolean;
  };
}

interface List {
  readonly kind: 'list';
  readonly items: () => Shape;
}

export interface Fields {
  readonly kind: 'map';
  readonly names: readonly string[];
  /** What its schema says of other fields. */
  readonly others: 'none' | 'unstated' | 'any';
  readonly field: (name: string) => Shape;
}

export type Variant = Scalar | List | Fields;

/** All that a value could be, as far as is known before any call. It may say more, never less. */
export type Shape = readonly Variant[];

export const ANY: Shape = [
  ...(['null', 'bool', 'number', 'string', 'type', 'other'] as const).map((kind) => ({ kind })),
  { kind: 'list', items: () => ANY },
  { kind: 'map', names: [], others: 'unstated', field: () => ANY },
];

export const listOf = (items: Shape): Shape => [{ kind: 'list', items: () => items }];

/** A map with these fields and no others. */
export function recordOf(fields: Readonly<Record<string, Shape>>): Shape {
  const byName = new Map(Object.entries(fields));
  return [
    {
      kind: 'map',
      names: [...byName.keys()],
      others: 'none',
      field: (name) => byName.get(name) ?? [],
    },
  ];
}

/** The shape of one known value. */
export function exactly(value: Json | bigint): Shape {
  if (Array.isArray(value)) return listOf(value.flatMap(exactly));
  if (isJsonObject(value)) {
    return recordOf(
      Object.fromEntries(Object.entries(value).map(([name, one]) => [name, exactly(one)])),
    );
  }
  if (value === null) return [{ kind: 'null', values: [null] }];
  if (typeof value === 'string') return [{ kind: 'string', values: [value] }];
  return [{ kind: typeof value === 'boolean' ? 'bool' : 'number', values: [value as Literal] }];
}

export const isScalar = (variant: Variant): variant is Scalar =>
  variant.kind !== 'list' && variant.kind !== 'map';

/** A schema that lists fields and says nothing of others is taken to have only those. */
export const isOpen = ({ names, others }: Fields): boolean =>
  others === 'any' || (others === 'unstated' && names.length === 0);

/** The values that a shape names, though it may allow others. */
export const literalsIn = (shape: Shape): Literal[] =>
  shape.filter(isScalar).flatMap(({ values = [] }) => values);

export const itemsOf = (shape: Shape): Shape => [
  ...new Set(shape.flatMap((variant) => (variant.kind === 'list' ? variant.items() : []))),
];

/** An int equals a double only if the double holds it exactly. */
const exact = (value: Literal): Literal =>
  Number.isInteger(value) ? BigInt(value as number) : value;

const admits = ({ values, only }: Scalar, value: Literal): boolean =>
  (values?.some((one) => exact(one) === exact(value)) ?? true) && (only?.admits(value) ?? true);

function commonFields(left: Fields, right: Fields): Fields {
  const both = [left, right];
  const field = (name: string): Shape => common(left.field(name), right.field(name));
  const mayHave = (name: string): boolean =>
    both.every(({ names, others }) => others !== 'none' || names.includes(name));
  const has = (others: Fields['others']): boolean => both.some((one) => one.others === others);
  return {
    kind: 'map',
    names: [...new Set([...left.names, ...right.names])].filter(mayHave),
    others: has('none') ? 'none' : has('any') ? 'any' : 'unstated',
    field,
  };
}

function commonVariant(left: Variant, right: Variant): Shape {
  if (left.kind === 'map' && right.kind === 'map') return [commonFields(left, right)];
  if (left.kind === 'list' && right.kind === 'list') {
    return [{ kind: 'list', items: () => common(left.items(), right.items()) }];
  }
  if (left.kind !== right.kind || !isScalar(left) || !isScalar(right)) return [];
  const values = (left.values ?? right.values)?.filter(
    (one) => admits(left, one) && admits(right, one),
  );
  return values?.length === 0 ? [] : [{ kind: left.kind, values, only: left.only ?? right.only }];
}

/** What both shapes allow. */
export function common(left: Shape, right: Shape): Shape {
  if (left === ANY || right === ANY) return left === ANY ? right : left;
  return left.flatMap((one) => right.flatMap((other) => commonVariant(one, other)));
}

const KIND_NAMES = {
  null: 'null',
  bool: 'true or false',
  number: 'a number',
  string: 'a string',
  type: 'a type',
  other: 'a timestamp, a duration or bytes',
  list: 'a list',
  map: 'a map',
};

function wordsFor(variant: Variant): string[] {
  if (!isScalar(variant)) return [KIND_NAMES[variant.kind]];
  const { kind, values, only } = variant;
  const written = values?.map((one) => (kind === 'string' ? JSON.stringify(one) : String(one)));
  return written ?? [only?.description ?? KIND_NAMES[kind]];
}

/** A shape in words, such as `"staging" or "prod"`. */
export const describe = (shape: Shape): string =>
  clip([...new Set(shape.flatMap(wordsFor))].join(' or '), MAX_DESCRIPTION_CHARACTERS) || 'nothing';
