import { isJsonObject } from '@tollgate/types/internal';
import type { Json, JsonObject } from '@tollgate/types';
import { CONSTRAINTS, isDraft7, NOTES } from './vocabulary.ts';

/** The address of a schema that gives itself none. It is only a name. */
const NO_ADDRESS = 'schema:/root';
const HOLDS_VALUES = new Set(['const', 'enum', 'default', 'examples']);
/** ajv has these two built in. */
const METASCHEMA = /^https?:\/\/json-schema\.org\/(draft-07|draft\/2020-12)\/schema#?$/;

/** Where a schema stands in its document. */
interface Location {
  readonly base: string;
  readonly path: readonly PropertyKey[];
}

/** An address with its fragment apart. One that cannot be made absolute stays as it was written. */
function split(reference: string, base: string): [address: string, fragment: string] {
  const absolute = URL.canParse(reference, base) ? new URL(reference, base).href : reference;
  const [address = '', fragment = ''] = absolute.split('#');
  try {
    return [address, decodeURIComponent(fragment)];
  } catch {
    // A name with a bare percent sign in it.
    return [address, fragment];
  }
}

function follow(root: Json | undefined, pointer: string): Json | undefined {
  const steps = pointer.split('/').slice(1);
  return steps
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce<Json | undefined>(
      (value, step) =>
        Object.hasOwn(Object(value) as object, step) ? (value as JsonObject)[step] : undefined,
      root,
    );
}

/** Follows the references of one schema, without ajv. Nothing is ever fetched. */
export class References {
  readonly root: JsonObject;
  readonly #locations = new Map<JsonObject, Location>();
  readonly #named = new Map<string, JsonObject>();
  readonly #targets = new Map<JsonObject, Json | undefined>();

  constructor(root: JsonObject) {
    this.root = root;
    this.#named.set(`${NO_ADDRESS}#`, root);
  }

  /** The keys that lead to a schema from the root. */
  pathOf(node: JsonObject): readonly PropertyKey[] {
    return this.#locate(node)?.path ?? [];
  }

  /** The schema that a node refers to, if it refers to one and that is there. */
  targetOf(node: JsonObject): Json | undefined {
    const reference = node.$ref ?? node.$dynamicRef;
    if (typeof reference !== 'string') return undefined;
    if (!this.#targets.has(node)) this.#targets.set(node, this.#resolve(reference, node));
    return this.#targets.get(node);
  }

  /** Most schemas have no references, so the index waits until it is needed. */
  #locate(node: JsonObject): Location | undefined {
    if (this.#locations.size === 0) this.#index(this.root, { base: NO_ADDRESS, path: [] });
    return this.#locations.get(node);
  }

  #resolve(reference: string, node: JsonObject): Json | undefined {
    if (METASCHEMA.test(reference)) return true;
    const [address, fragment] = split(reference, this.#locate(node)?.base ?? NO_ADDRESS);
    return fragment.startsWith('/')
      ? follow(this.#named.get(`${address}#`), fragment.replace(/^\/$/, ''))
      : this.#named.get(`${address}#${fragment}`);
  }

  #index(node: Json, { base, path }: Location, isMap = false): void {
    if (typeof node !== 'object' || node === null) return;
    const isSchema = isJsonObject(node) && !isMap;
    if (isSchema) base = this.#register(node, { base, path });
    for (const [key, member] of Object.entries(node)) {
      if (isSchema && HOLDS_VALUES.has(key)) continue;
      const holdsMap = isSchema && (CONSTRAINTS.get(key) ?? NOTES.get(key))?.holds === 'named';
      const step = Array.isArray(node) ? Number(key) : key;
      this.#index(member, { base, path: [...path, step] }, holdsMap);
    }
  }

  /** Notes a schema's names, and gives the address that references inside it start from. */
  #register(node: JsonObject, { base, path }: Location): string {
    const isIdIgnored = node.$ref !== undefined && node !== this.root && isDraft7(this.root);
    if (typeof node.$id === 'string' && !isIdIgnored) {
      const [address, fragment] = split(node.$id, base);
      this.#named.set(`${address}#${fragment}`, node);
      base = address;
    }
    for (const anchor of [node.$anchor, node.$dynamicAnchor]) {
      if (typeof anchor === 'string') this.#named.set(`${base}#${anchor}`, node);
    }
    this.#locations.set(node, { base, path });
    return base;
  }
}
