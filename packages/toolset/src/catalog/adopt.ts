import { compileSchema } from '../schema/schema.ts';
import { receivedSchema } from '../schema/source.ts';
import type { CatalogEntry } from './entry.ts';

/**
 * An entry with all that this version reads of one. A tool's library may bring a copy of this package
 * that says less about a tool. Its schema still checks each call, and is taken to be able to do anything.
 */
export function adoptEntry(entry: CatalogEntry): CatalogEntry {
  if (Object.hasOwn(entry, 'declaresFootprint')) return entry;
  const read = compileSchema(receivedSchema(entry.schema.jsonSchema, 'stored'), [], 'arguments');
  const unknown = { hidesChecks: true, transforms: true, outputSchema: () => ({}) };
  return Object.freeze({
    ...entry,
    schema: { ...read, ...unknown, ...entry.schema },
    declaresFootprint: true,
  });
}
