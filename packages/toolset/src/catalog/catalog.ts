import { TollgateError } from '@tollgate/types';
import { adoptEntry } from './adopt.ts';
import type { CatalogEntry } from './entry.ts';

/** The tools that exist, by exact name. */
export class Catalog {
  readonly entries: readonly CatalogEntry[];
  readonly #byName = new Map<string, CatalogEntry>();

  constructor(entries: readonly CatalogEntry[]) {
    this.entries = Object.freeze(entries.map(adoptEntry));
    for (const entry of this.entries) {
      if (this.#byName.has(entry.name)) {
        throw new TollgateError(
          'tool_duplicate',
          `Two tools are named "${entry.name}". Rename one.`,
        );
      }
      this.#byName.set(entry.name, entry);
    }
  }

  find(name: string): CatalogEntry | undefined {
    return this.#byName.get(name);
  }
}
