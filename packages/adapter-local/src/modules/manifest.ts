import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { textsIn } from '@tollgate/types/internal';
import { z } from 'zod';

const names = z.record(z.string(), z.unknown()).catch({});

const Manifest = z.object({
  name: z.string().catch(''),
  main: z.string().catch(''),
  imports: z.json().catch(null),
  exports: z.json().catch(null),
  dependencies: names,
  optionalDependencies: names,
  peerDependencies: names,
});

/** What a package.json says of where imports lead. */
export type Manifest = z.infer<typeof Manifest>;

export function manifestIn(folder: string): Manifest | undefined {
  try {
    const text = new TextDecoder().decode(readFileSync(join(folder, 'package.json')));
    return Manifest.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export const dependenciesOf = (manifest: Manifest): string[] =>
  Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });

/** Where `#name`, or the package's own name, leads under any condition. */
export function targetsOf({ name, imports, exports }: Manifest, specifier: string): string[] {
  const isOwn = name !== '' && `${specifier}/`.startsWith(`${name}/`);
  if (!isOwn && !specifier.startsWith('#')) return [];
  const wanted = isOwn ? `.${specifier.slice(name.length)}` : specifier;
  return [...textsIn(isOwn ? exports : imports)].flatMap(([[first], target]) => {
    const key = /^[.#]/.test(String(first)) ? String(first) : '.';
    const [start = '', end] = key.split('*');
    if (end === undefined) return key === wanted ? target : [];
    if (!wanted.startsWith(start) || !wanted.endsWith(end)) return [];
    return target.replaceAll('*', wanted.slice(start.length, wanted.length - end.length));
  });
}
