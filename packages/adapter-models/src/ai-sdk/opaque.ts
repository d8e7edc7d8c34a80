import type { Json } from '@tollgate/types';
import { asObject } from '../fields.ts';
import type { Metadata } from './specification.ts';

/**
 * What the journal keeps with a part: the provider's metadata, and a digest of the prefix that the
 * part was made on. A signature holds only on that prefix.
 */
export function seal(metadata: Metadata, prefix: string): Json {
  // The round trip drops `undefined`, so a part reads the same before and after a restart.
  return { prefix, metadata: JSON.parse(JSON.stringify(metadata)) as Json };
}

/** A part's metadata, if it was made on this prefix. */
export function unseal(opaque: Json | undefined, prefix: string): Metadata | undefined {
  const sealed = asObject(opaque);
  return sealed.prefix === prefix ? (asObject(sealed.metadata) as Metadata) : undefined;
}

/** What holds on any prefix: whether a text of OpenAI's was commentary or the final answer. */
export function unboundMetadata(opaque: Json | undefined): Metadata | undefined {
  for (const [provider, fields] of Object.entries(asObject(asObject(opaque).metadata))) {
    const { phase } = asObject(fields);
    if (phase) return { [provider]: { phase } };
  }
  return undefined;
}
