import type { BigIntStats } from 'node:fs';
import { lstat, readlink, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, parse, resolve, sep } from 'node:path';
import { failure, systemCodeOf } from './failures.ts';

/** As in Linux. */
const MAX_LINKS = 40;
const SEPARATORS = sep === '/' ? '/' : /[\\/]/;

/** What is at a path, without following a link there. */
export async function statIfPresent(path: string): Promise<BigIntStats | undefined> {
  try {
    return await lstat(path, { bigint: true });
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error))) return undefined;
    throw error;
  }
}

/** Whether `path` is `folder` or lies under it. Both are absolute and normal. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/**
 * Where a path leads from the real folder `base`, whether or not anything is there yet. It goes
 * name by name, as the system does: `link/..` is the parent of the link's target. A place that may
 * not be examined is taken as spelt, so that whoever judges the result can refuse it for where it is.
 */
export async function realPath(
  base: string,
  path: string,
  onLink?: (link: string) => void,
): Promise<string> {
  // Most paths exist and hold no link, which one call shows.
  const spelt = resolve(base, path);
  if (!path.includes('..') && spelt === (await realpath(spelt).catch(() => undefined)))
    return spelt;

  let current = base;
  let links = 0;
  const names: string[] = [];
  const follow = (target: string): void => {
    const { root } = parse(target);
    if (isAbsolute(target)) current = root;
    names.push(...target.slice(root.length).split(SEPARATORS).reverse());
  };

  follow(path);
  for (let name = names.pop(); name !== undefined; name = names.pop()) {
    if (name === '' || name === '.') continue;
    const next = name === '..' ? dirname(current) : join(current, name);
    const stats = await statIfPresent(next).catch((error: unknown) => {
      if (systemCodeOf(error) === 'EACCES') return undefined;
      throw error;
    });
    if (stats?.isSymbolicLink()) {
      if (++links > MAX_LINKS) throw failure('link_loop');
      onLink?.(next);
      follow(await readlink(next));
    } else {
      // Where the file system ignores letter case, this gives the spelling that it stores.
      current = stats ? await realpath(next) : next;
    }
  }
  return current;
}
