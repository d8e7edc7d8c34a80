import type { Principal, RuntimeEvent } from '@tollgate/types';
import type { Grant, Revision } from '../shapes.ts';
import { entryIn } from './records.ts';

/** What a registry's session holds. */
export type RegistryEntry =
  | ({ readonly kind: 'published' } & Revision)
  | ({ readonly kind: 'granted' } & Grant)
  | { readonly kind: 'revoked'; readonly by: Principal };

/** All that is known of one automation. */
export interface Registry {
  latest?: Revision;
  /** Of each revision, in order. */
  readonly digests: string[];
  /** By revision. */
  readonly grants: Map<number, Grant>;
  /** When the latest revision got its grant. Granting it again does not move that. */
  grantedSince?: number;
  /** Whether a revocation is the last word on its rights. */
  isRevoked: boolean;
}

/** Folds the events of a registry's session. */
export function registryOf(events: readonly RuntimeEvent[]): Registry {
  const registry: Registry = { digests: [], grants: new Map(), isRevoked: false };
  for (const event of events) {
    const entry = entryIn(event) as RegistryEntry | undefined;
    if (entry?.kind === 'published') {
      const { revision, digest, definition, by, at } = entry;
      registry.latest = { revision, digest, definition, by, at };
      registry.digests.push(digest);
      registry.grantedSince = undefined;
    } else if (entry?.kind === 'granted') {
      const { revision, operations, by, at } = entry;
      registry.grants.set(revision, { revision, operations, by, at });
      registry.grantedSince ??= at;
      registry.isRevoked = false;
    } else if (entry?.kind === 'revoked') {
      registry.grants.clear();
      registry.grantedSince = undefined;
      registry.isRevoked = true;
    }
  }
  return registry;
}
