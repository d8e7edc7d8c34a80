import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { specifiersIn } from '../modules/specifiers.ts';

const MAX_FILES = 500;
const MAX_SCRIPT_BYTES = 1024 * 1024;

const RELATIVE = /^\.\.?(\/|$)/;
const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +)?import +(\([^)]{0,2000}|.+)/gm;
const SCRIPT_IN_SHELL = /[\w./-]{1,300}\.(?:sh|bash|[cm]?[jt]s|py|rb)\b/g;
const ENDINGS = ['', '.js', '.ts', '.tsx', '.mjs', '.cjs', '.json', '/index.js', '/index.ts'];

function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

function textOf(file: string): string {
  try {
    return (sizeOfFile(file) ?? Infinity) > MAX_SCRIPT_BYTES ? '' : readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

function modulesOf(text: string, folder: string): string[] {
  return specifiersIn(text).flatMap(({ text: name }) => {
    if (!RELATIVE.test(name)) return [];
    const path = resolve(folder, name);
    return [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')];
  });
}

function pythonModulesOf(text: string, folder: string, start: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from = '', names = '']) => {
    const bases = dots ? [join(folder, '../'.repeat(dots.length - 1))] : [start, dirname(start)];
    const modules = (names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`.split('.'));
    const steps = modules.flatMap((parts) => parts.map((_, end) => parts.slice(0, end + 1)));
    return bases
      .flatMap((base) => steps.map((parts) => join(base, ...parts)))
      .flatMap((path) => [`${path}.py`, join(path, '__init__.py')]);
  });
}

function namedIn(file: string, start: string): string[] {
  const [text, folder] = [textOf(file), dirname(file)];
  const kind = extname(file) || /^#!.*?(node|python|sh)/.exec(text)?.[1] || '';
  if (/^(\.[cm]?[jt]sx?|node)$/.test(kind)) return modulesOf(text, folder);
  if (/^(\.py|python)$/.test(kind)) return pythonModulesOf(text, folder, start);
  if (!/^\.?(ba)?sh$/.test(kind)) return [];
  return (text.match(SCRIPT_IN_SHELL) ?? []).flatMap((name) => [
    join(folder, name),
    join(dirname(folder), name),
  ]);
}

/** A script, and the files that it plainly loads: relative imports, and the scripts that a shell names. */
export function withImports(script: string): string[] {
  const files = new Set([script]);
  for (const file of files) {
    if (files.size > MAX_FILES) break;
    for (const named of new Set(namedIn(file, dirname(script)))) {
      if (sizeOfFile(named) !== undefined) files.add(named);
    }
  }
  return [...files];
}
