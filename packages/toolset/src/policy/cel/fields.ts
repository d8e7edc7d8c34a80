import type { Json } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import { clip } from '../../clip.ts';
import { common, describe, exactly, isOpen, itemsOf } from './shape.ts';
import type { Shape } from './shape.ts';

const MAX_NAMES_CHARACTERS = 200;

/** The shape of a field of the value called `owner`. Throws if there can be no such field. */
export function fieldOf(shape: Shape, name: string, owner: string): Shape {
  const maps = shape.filter((variant) => variant.kind === 'map');
  if (maps.length === 0)
    throw new Error(`${owner} is ${describe(shape)}, and has no field "${name}"`);
  const names = [...new Set(maps.flatMap((map) => map.names))];
  const field = maps.flatMap((map) =>
    isOpen(map) || map.names.includes(name) ? map.field(name) : [],
  );
  if (field.length > 0) return [...new Set(field)];
  const known =
    names.length > 0 ? ` (there are: ${clip(names.join(', '), MAX_NAMES_CHARACTERS)})` : '';
  throw new Error(`${owner} has no field "${name}"${known}`);
}

/** Throws if a value holds what its shape cannot. It may leave out any field. */
export function checkValue(shape: Shape, value: Json, owner: string): void {
  if (common(shape, exactly(value)).length === 0) {
    throw new Error(`${owner} is ${describe(shape)}, and never ${describe(exactly(value))}`);
  }
  if (Array.isArray(value)) {
    for (const [index, item] of (value as Json[]).entries())
      checkValue(itemsOf(shape), item, `${owner}[${index}]`);
  } else if (isJsonObject(value)) {
    for (const [name, member] of Object.entries(value)) {
      checkValue(fieldOf(shape, name, owner), member, `${owner}.${name}`);
    }
  }
}
