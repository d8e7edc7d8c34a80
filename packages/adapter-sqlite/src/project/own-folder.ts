import { createHash } from 'node:crypto';
import { dataFolders } from './folders.ts';
import { launchesIn } from './launch.ts';
import { hasProjects, ownerOf, recordOwner, subfolderOf } from './owners.ts';
import { isGone, projectOf, projectOfLaunch } from './project.ts';
import type { Place, Project } from './project.ts';
import { realPath } from './real-path.ts';

/** Whether nothing shows that any other project has used a folder. */
function isFreeFor(project: Project, root: string): boolean {
  if (hasProjects(root)) return false;
  const users = [...launchesIn(root).values()].map(projectOfLaunch);
  return users.every((user) => user.path === project.path || isGone(user));
}

/**
 * Where a project's data is, or would be. `--data-dir` is taken as it is. The first project to use
 * `TOLLGATE_DATA_DIR` has that folder itself. Any other has a subfolder, as all do in the state folder.
 */
export function ownFolder(options: Place): string {
  const [root] = dataFolders(options);
  if (options.dataDir) return root;
  const project = projectOf(options);
  const owner = ownerOf(root);
  const hasRoot = owner
    ? owner.path === project.path
    : Boolean(options.env.TOLLGATE_DATA_DIR) && isFreeFor(project, root);
  return hasRoot ? root : subfolderOf(root, project);
}

/** The project's data folder, recorded as its own. */
export function claimOwnFolder(options: Place): string {
  const folder = ownFolder(options);
  if (options.dataDir) return folder;
  recordOwner(folder, projectOf(options));
  // Another project may have been first.
  return folder === ownFolder(options) ? folder : claimOwnFolder(options);
}

/** A name that may leave the machine in an export, and so holds no path. */
export const nameFrom = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);

/** What the sessions of a data folder record as their project. */
export const projectIdAt = (dataDir: string): string => nameFrom('folder', realPath(dataDir));
