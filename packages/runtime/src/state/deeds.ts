import type { Deed } from '@tollgate/types';

const idOf = ({ callId, attempt }: Deed): string => `${callId}\n${attempt}`;

/** What an action is known by: its tool, with each hash of its arguments. */
export const keysOf = ({ tool, hashes }: Pick<Deed, 'tool' | 'hashes'>): string[] =>
  hashes.map((hash) => `${tool}:${hash}`);

/** The actions that a session knows of: its own, its finished children's and its source's. */
export class Deeds {
  /** Oldest first. */
  readonly #byId = new Map<string, { readonly order: number; deed: Deed }>();
  readonly #idsByAction = new Map<string, string[]>();

  /** Adds a deed, or replaces what was known of it. */
  put(deed: Deed): void {
    const id = idOf(deed);
    const known = this.#byId.get(id);
    if (known) {
      known.deed = deed;
      return;
    }
    this.#byId.set(id, { order: this.#byId.size, deed });
    for (const key of keysOf(deed)) {
      const ids = this.#idsByAction.get(key);
      if (ids) ids.push(id);
      else this.#idsByAction.set(key, [id]);
    }
  }

  /** Records that a deed is now known to have happened, or known not to have. */
  settle(deed: Deed, happened: boolean): void {
    this.put({ ...deed, stands: happened, unsure: undefined });
  }

  all(): Deed[] {
    return [...this.#byId.values()].map(({ deed }) => deed);
  }

  /** What is now known of a deed. */
  latest(deed: Deed): Deed {
    return this.#byId.get(idOf(deed))?.deed ?? deed;
  }

  /** The deeds that have any of these keys, oldest first. */
  like(keys: readonly string[]): Deed[] {
    const ids = new Set(keys.flatMap((key) => this.#idsByAction.get(key) ?? []));
    return [...ids]
      .flatMap((id) => this.#byId.get(id) ?? [])
      .sort((left, right) => left.order - right.order)
      .map(({ deed }) => deed);
  }
}

/**
 * The times that an action has happened, or may have, oldest first. `known` is a session's deeds
 * after those of its parents, since a child may have found out more about one of theirs.
 */
export function standingDeeds(
  known: readonly Deeds[],
  keys: readonly string[],
  except?: Deed,
): Deed[] {
  const found = new Map(known.flatMap((deeds) => deeds.like(keys)).map((one) => [idOf(one), one]));
  if (except) found.delete(idOf(except));
  return [...found.values()].filter(({ stands }) => stands);
}
