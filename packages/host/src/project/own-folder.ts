import { dataFolders } from '../data-folder.ts';
import { launchesIn, launchKeyOf, moveLaunch } from '../launch.ts';
import type { Launch } from '../launch.ts';
import type { HostOptions } from '../options.ts';
import { holdingsIn, keysLeft, moveHoldings } from './move.ts';
import { foldersIn, hasProjects, ownerOf, recordOwner, subfolderOf } from './owners.ts';
import type { DataFolder } from './owners.ts';
import { isGone, projectOf, projectOfLaunch } from './project.ts';
import type { Project } from './project.ts';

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
export function ownFolder(options: HostOptions): string {
  const [root] = dataFolders(options);
  if (options.dataDir) return root;
  const project = projectOf(options);
  const owner = ownerOf(root);
  const hasRoot = owner
    ? owner.path === project.path
    : Boolean(options.env.TOLLGATE_DATA_DIR) && isFreeFor(project, root);
  return hasRoot ? root : subfolderOf(root, project);
}

/** The data folders beside the project's own. */
export function otherFolders(options: HostOptions): DataFolder[] {
  const own = ownFolder(options);
  const all = options.dataDir ? [] : foldersIn(dataFolders(options)[0]);
  return all.filter(({ path }) => path !== own);
}

/** If projects have shared one journal, gives each the sessions whose launches name it. */
export async function shareOut(options: HostOptions): Promise<void> {
  const [root] = dataFolders(options);
  if (ownFolder(options) === root || ownerOf(root)) return;
  const shares = new Map<string, Map<string, Launch>>();
  for (const [key, launch] of launchesIn(root)) {
    const project = projectOfLaunch(launch);
    const folder = subfolderOf(root, project);
    recordOwner(folder, project);
    shares.set(folder, (shares.get(folder) ?? new Map<string, Launch>()).set(key, launch));
  }
  if (shares.size === 0) return;

  const sessions = (await holdingsIn(root))
    .filter(({ kind }) => kind === 'session')
    .map((holding) => ({ holding, key: launchKeyOf(holding.name) }));
  for (const [folder, launches] of shares) {
    const share = sessions.filter(({ key }) => launches.has(key)).map(({ holding }) => holding);
    const left = keysLeft(await moveHoldings(root, folder, share));
    for (const [key, launch] of launches) if (!left.has(key)) moveLaunch(root, folder, key, launch);
  }
}

/** The project's data folder, made ready to be written. */
export async function takeOwnFolder(options: HostOptions): Promise<string> {
  await shareOut(options);
  const folder = ownFolder(options);
  if (options.dataDir) return folder;
  recordOwner(folder, projectOf(options));
  // Another project may have been first.
  return folder === ownFolder(options) ? folder : takeOwnFolder(options);
}
