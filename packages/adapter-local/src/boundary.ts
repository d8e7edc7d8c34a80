import type { BigIntStats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { failure } from './failures.ts';
import { isWithin, realPath, statIfPresent } from './real-path.ts';

const MAX_PATH_LENGTH = 4096;

/** Where a command finds the workspace. */
export const WORKSPACE = '/workspace';

/** A path that has been resolved and found to be allowed. */
export interface Place {
  readonly hostPath: string;
  /** As callers see it: relative, with `/`. */
  readonly path: string;
  /** Whether a real host path is hidden or denied, as of the same moment. */
  readonly isHidden: (hostPath: string, isFolder: boolean) => boolean;
}

/** What a workspace protects. Paths are absolute, and the root is real. */
export interface Protections {
  readonly root: string;
  readonly hidden: readonly string[];
  readonly readOnly: readonly string[];
  readonly denied: readonly string[];
}

/** Tests host paths against the denied patterns. It keeps each answer, so make one for each use. */
export function deniedMatcher({ root, denied }: Protections): Place['isHidden'] {
  const patterns = ignore({ allowRelativePaths: true }).add(denied);
  const prefixLength = join(root, sep).length;
  return (hostPath, isFolder) =>
    hostPath !== root &&
    isWithin(root, hostPath) &&
    patterns.ignores(hostPath.slice(prefixLength).replaceAll(sep, '/') + (isFolder ? '/' : ''));
}

/** A file that does not exist yet has no stored spelling, and many file systems take any. */
const folded = (path: string): string => path.normalize('NFC').toUpperCase();

/** Commands print paths as the sandbox shows them, and a model hands those to other tools. */
function fromSandbox(root: string, path: string): string {
  const isSandboxPath = isWithin(WORKSPACE, path) && !isWithin(root, path);
  return isSandboxPath ? `.${path.slice(WORKSPACE.length)}` : path;
}

/** Decides where paths lead and whether they may. It remembers nothing, since links can change. */
export class Boundary {
  readonly #protections: Protections;

  constructor(protections: Protections) {
    this.#protections = protections;
  }

  async locate(path: string): Promise<Place> {
    if (path.length > MAX_PATH_LENGTH || path.includes('\0') || !path.isWellFormed()) {
      throw failure('path_invalid');
    }
    const { root } = this.#protections;
    const links: string[] = [];
    const hostPath = realPath(root, fromSandbox(root, path), (link) => links.push(link));
    if (!isWithin(root, hostPath)) throw failure('path_outside_workspace');

    const hidden = this.#real(this.#protections.hidden);
    const foldedHidden = hidden.map(folded);
    const isDenied = deniedMatcher(this.#protections);
    const isHidden: Place['isHidden'] = (real, isFolder) =>
      isDenied(real, isFolder) || foldedHidden.some((folder) => isWithin(folder, folded(real)));
    const stats = statIfPresent(hostPath);
    if (
      isHidden(hostPath, stats?.isDirectory() ?? false) ||
      links.some((link) => isDenied(link, false)) ||
      (await isHardLinkInto(hidden, stats))
    ) {
      throw failure('path_protected');
    }
    const inside = relative(root, hostPath).split(sep).join('/');
    return { hostPath, path: inside || '.', isHidden };
  }

  /** A write replaces a name, not its contents, so it cannot reach through a hard link. */
  async locateWritable(path: string): Promise<Place> {
    const place = await this.locate(path);
    const readOnly = this.#real(this.#protections.readOnly);
    if (readOnly.some((real) => isWithin(folded(real), folded(place.hostPath)))) {
      throw failure('path_read_only');
    }
    return place;
  }

  #real(paths: readonly string[]): string[] {
    return paths.map((path) => realPath(this.#protections.root, path));
  }
}

/** Whether a file has another name at or under one of `paths`. */
async function isHardLinkInto(paths: readonly string[], file?: BigIntStats): Promise<boolean> {
  if (!file?.isFile() || file.nlink === 1n) return false;
  for (const path of paths) if (await contains(path, file)) return true;
  return false;
}

async function contains(path: string, file: BigIntStats): Promise<boolean> {
  const stats = statIfPresent(path);
  if (!stats?.isDirectory()) return stats?.ino === file.ino && stats.dev === file.dev;
  for (const name of await readdir(path)) if (await contains(join(path, name), file)) return true;
  return false;
}
