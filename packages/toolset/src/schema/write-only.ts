import { isJsonObject } from '@tollgate/types/internal';
import type { Json, JsonObject, Path } from '@tollgate/types';
import { gather, itemSchemas, lookUp } from './keys.ts';
import type { Applying } from './keys.ts';
import type { References } from './references.ts';

/** Whether a schema says `writeOnly`, or any of its branches does. */
function isWriteOnly(references: References, schemas: Iterable<JsonObject>): boolean {
  const nodes = new Set(schemas);
  for (const node of nodes) {
    if (node.writeOnly === true) return true;
    const parts = [references.targetOf(node), node.allOf, node.anyOf, node.oneOf].flat();
    for (const part of parts) if (isJsonObject(part)) nodes.add(part);
  }
  return false;
}

/** The outermost members of a value that its schema marks `writeOnly`. */
export function writeOnlyIn(references: References, root: Json): Path[] {
  function within(value: Json, schemas: Applying, path: Path): Path[] {
    if (path.length > 0 && isWriteOnly(references, schemas.keys())) return [path];
    if (typeof value !== 'object' || value === null) return [];
    const applying = gather(references, schemas, value);
    return isJsonObject(value)
      ? Object.entries(value).flatMap(([key, member]) =>
          within(member, lookUp(applying, key, false)[1], [...path, key]),
        )
      : value.flatMap((item, index) =>
          within(item, itemSchemas(applying, index), [...path, index]),
        );
  }
  return within(root, new Map([[references.root, true]]), []);
}
