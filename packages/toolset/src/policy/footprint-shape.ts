import type { CatalogEntry } from '../catalog/entry.ts';
import { EVERYTHING, nameIn } from '../schedule/resource.ts';
import { exactly } from './cel/shape.ts';
import type { Shape } from './cel/shape.ts';

/** The gate resolves a path before any rule sees it, and a wildcard in it is a plain character. */
const UNRESOLVED_START = /^\/|(^|\/)\.{1,2}\/|\/\/|\*/;
const UNRESOLVED_END = /(^|\/)(\.\.)?$|\/\.$/;
const HOST = /^([^A-Z/:*]*|\[[^A-Z/]*)$/;

function mayStartWith(start: string, isBuiltIn: boolean): boolean {
  const [path, host] = [nameIn('file', start), nameIn('host', start)];
  if (path !== undefined) return !UNRESOLVED_START.test(path);
  if (host !== undefined) return HOST.test(host);
  return !isBuiltIn || ['file:', 'host:', EVERYTHING].some((known) => known.startsWith(start));
}

/** What a name in a tool's footprint can be. */
export function resourceShape({ origin, declaresFootprint }: CatalogEntry): Shape {
  if (!declaresFootprint) return exactly(EVERYTHING);
  const isBuiltIn = origin === 'builtin';
  const admits = (value: unknown): boolean => {
    const path = nameIn('file', String(value));
    return (
      mayStartWith(String(value), isBuiltIn) && (path === undefined || !UNRESOLVED_END.test(path))
    );
  };
  const only = {
    description: 'a resolved name such as "file:src/a.ts" or "host:example.com"',
    admits,
    mayStartWith: (start: string) => mayStartWith(start, isBuiltIn),
  };
  return [{ kind: 'string', only }];
}
