import type { Json } from '../json.ts';

/** The keys and indexes that lead to a member of a value. */
export type Path = readonly (string | number)[];

/** Each text in a value, with its place. */
export function* textsIn(value: Json | undefined, path: Path = []): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries<Json>(value as Record<string, Json>))
    yield* textsIn(member, [...path, Array.isArray(value) ? Number(key) : key]);
}

/** The value that a path leads to, through keys of its own. */
export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? Reflect.get(value, key)
        : undefined,
    root,
  );
}

/** A copy of a value with other members in some places. A place that it lacks is passed over. */
export function replaced(root: Json, changes: readonly (readonly [Path, unknown])[]): Json {
  const holder = [structuredClone(root)];
  for (const [path, member] of changes) {
    const place = [0, ...path];
    if (valueAt(holder, place) === undefined) continue;
    const key = place.pop() ?? 0;
    Object.defineProperty(valueAt(holder, place), key, { value: member });
  }
  return holder[0] ?? null;
}
