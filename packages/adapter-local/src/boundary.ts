import type { BigIntStats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { failure } from './failures.ts';
import { isWithin, realPath, statIfPresent } from './real-path.ts';

const MAX_PATH_LENGTH = 4096;

/** A path that has been resolved and found to be allowed. */
export interface Place {
  readonly hostPath: string;
  /** As callers see it: relative, with `/`. */
  readonly path: string;
  /** Whether a real host path is hidden, as of the same moment. */
  readonly isHidden: (hostPath: string) => boolean;
}

/** A file that does not exist yet has no stored spelling, and many file systems take any. */
const folded = (path: string): string => path.normalize('NFC').toUpperCase();

/** Decides where paths lead and whether they may. It remembers nothing, since links can change. */
export class Boundary {
  readonly #root: string;
  readonly #hidden: readonly string[];
  readonly #readOnly: readonly string[];

  /** All paths are absolute, and the root is real. */
  constructor(root: string, hidden: readonly string[], readOnly: readonly string[]) {
    this.#root = root;
    this.#hidden = hidden;
    this.#readOnly = readOnly;
  }

  async locate(path: string): Promise<Place> {
    if (path.length > MAX_PATH_LENGTH || path.includes('\0') || !path.isWellFormed()) {
      throw failure('path_invalid');
    }
    const hostPath = await realPath(this.#root, path);
    if (!isWithin(this.#root, hostPath)) throw failure('path_outside_workspace');

    const hidden = await this.#real(this.#hidden);
    const foldedHidden = hidden.map(folded);
    const isHidden = (real: string): boolean =>
      foldedHidden.some((folder) => isWithin(folder, folded(real)));
    if (isHidden(hostPath) || (await isHardLinkInto(hidden, hostPath))) {
      throw failure('path_protected');
    }
    const inside = relative(this.#root, hostPath).split(sep).join('/');
    return { hostPath, path: inside || '.', isHidden };
  }

  /** A write replaces a name, not its contents, so it cannot reach through a hard link. */
  async locateWritable(path: string): Promise<Place> {
    const place = await this.locate(path);
    const readOnly = await this.#real(this.#readOnly);
    if (readOnly.some((real) => isWithin(folded(real), folded(place.hostPath)))) {
      throw failure('path_read_only');
    }
    return place;
  }

  #real(paths: readonly string[]): Promise<string[]> {
    return Promise.all(paths.map((path) => realPath(this.#root, path)));
  }
}

/** Whether the file at `hostPath` has another name at or under one of `paths`. */
async function isHardLinkInto(paths: readonly string[], hostPath: string): Promise<boolean> {
  const file = await statIfPresent(hostPath);
  if (!file?.isFile() || file.nlink === 1n) return false;
  for (const path of paths) if (await contains(path, file)) return true;
  return false;
}

async function contains(path: string, file: BigIntStats): Promise<boolean> {
  const stats = await statIfPresent(path);
  if (!stats?.isDirectory()) return stats?.ino === file.ino && stats.dev === file.dev;
  for (const name of await readdir(path)) if (await contains(join(path, name), file)) return true;
  return false;
}
