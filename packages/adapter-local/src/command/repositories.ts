import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin, statIfAllowed } from '../real-path.ts';
import { gitFolderOf } from '../unsandboxed/git-settings.ts';

/** The entries that were marked, kept in the git folder so that a crash leaves none marked for good. */
export const MARKS_FILE = 'tollgate-withheld';

/** A git repository in or around the workspace, or the root, where a command could make one. */
export interface Repository {
  readonly folder: string;
  /** What commands cannot open, relative to the folder. */
  readonly covered: readonly string[];
  /** Those of them that git may be tracking. */
  readonly tracked: readonly string[];
  readonly gitFolder: string;
  readonly hasMarks: boolean;
}

/** A quick look, which errs towards yes, so that most commands need no git run for them. */
export function trackedAmong(paths: readonly string[], gitFolder: string): readonly string[] {
  const indexPath = join(gitFolder, 'index');
  if (paths.length === 0 || !statIfAllowed(indexPath)?.isFile()) return [];
  let index: Buffer;
  try {
    index = readFileSync(indexPath);
  } catch {
    return paths;
  }
  // Version 4 shortens its paths, and a split index keeps most of them in another file.
  if (index[7] === 4 || index.includes('link\0\0')) return paths;
  return paths.filter((path) => index.includes(`${path}\0`) || index.includes(`${path}/`));
}

/** Sorts covered host paths by the repository that each is in. */
export function repositoriesOf(root: string, paths: readonly string[]): Repository[] {
  const byFolder = new Map<string, string[]>([[root, []]]);
  for (const path of paths.filter((each) => isWithin(root, dirname(each)))) {
    let folder = dirname(path);
    while (folder !== root && !existsSync(join(folder, '.git'))) folder = dirname(folder);
    const covered = byFolder.get(folder) ?? [];
    covered.push(relative(folder, path));
    byFolder.set(folder, covered);
  }
  return [...byFolder].map(([folder, covered]) => {
    const gitFolder = gitFolderOf(folder);
    const tracked = trackedAmong(covered, gitFolder);
    const hasMarks = existsSync(join(gitFolder, MARKS_FILE));
    return { folder, covered, tracked, gitFolder, hasMarks };
  });
}
