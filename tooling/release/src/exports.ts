import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Page } from './manual.ts';
import { ROOT } from './packages.ts';
import type { Published } from './packages.ts';

export const REPORTS = join(import.meta.dirname, '../api');

const EXPORTED = /^export (?:(?:type )?\{ (?:\w+ as )?|(?:abstract |declare )*\w+ )(?<name>\w+)/gm;
const CODE = /```.*?```|`[^`]+`/gs;

/** A package's public entry points: the name of each one's API report, and its declaration file. */
export function publicEntries({
  shortName,
  declarations,
}: Published): { name: string; file: string }[] {
  return declarations
    .filter(([subpath]) => !subpath.startsWith('./internal'))
    .map(([subpath, file]) => ({ name: join(shortName, subpath).replaceAll('/', '-'), file }));
}

/** The names that a package exports, by its API reports, which `pnpm api` keeps true. */
export function publicNames(published: Published): string[] {
  const reports = publicEntries(published).map(({ name }) =>
    readFileSync(join(REPORTS, `${name}.api.md`), 'utf8'),
  );
  return [...new Set([...reports.join('').matchAll(EXPORTED)].map(([, name = '']) => name))];
}

/** Those that are not written as code in a page of the manual, or in the package's own README. */
export function namesNotShown(published: Published, manual: readonly Page[]): string[] {
  const readme = relative(ROOT, join(published.folder, 'README.md'));
  const code = manual
    .filter(({ path }) => path === readme || !path.endsWith('/README.md'))
    .flatMap(({ text }) => text.match(CODE) ?? []);
  const shown = new Set(code.join().match(/\w+/g));
  return publicNames(published).filter((name) => !shown.has(name));
}
