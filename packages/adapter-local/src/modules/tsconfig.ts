import { createPathsMatcher, getTsconfig } from 'get-tsconfig';

/** What the nearest tsconfig.json says of where imports lead. */
export interface Tsconfig {
  /** The paths that `paths` and `baseUrl` make of a name, in the order that they are tried. */
  readonly targetsOf: (name: string) => readonly string[];
  /** All that was read or looked for on the way, along `extends` too. */
  readonly places: readonly string[];
}

/** The library's cache has a key for each question that it has put to the file system. */
const QUESTION = /^\w+Sync:(.+?)(?::utf8)?$/s;

export function tsconfigFor(folder: string): Tsconfig {
  const asked = new Map<string, unknown>();
  let matcher;
  try {
    const found = getTsconfig(folder, 'tsconfig.json', asked);
    matcher = found && createPathsMatcher(found);
  } catch {
    // One that is broken maps nothing, and an import that needs it fails by name.
  }
  return {
    targetsOf: matcher ?? (() => []),
    places: [...asked.keys()].flatMap((key) => QUESTION.exec(key)?.[1] ?? []),
  };
}
