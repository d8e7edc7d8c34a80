import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Launch } from './launch.ts';
import { realPath } from './real-path.ts';
import { CONFIGURATION_NAME, searchConfiguration } from './search.ts';

/** Where a program runs, and what it has been told of its project. Relative paths start at `cwd`. */
export interface Place {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly dataDir?: string;
  readonly config?: string;
  readonly workspace?: string;
}

/** What sessions and grants belong to: one configuration file, or else one workspace. */
export interface Project {
  /** Its name: the folder, or the file if that is not called `tollgate.yaml`. */
  readonly path: string;
  readonly folder: string;
}

function projectAt(config: string | null, workspace: string): Project {
  // The file itself may be a link to settings that several projects share.
  const folder = realPath(config === null ? workspace : dirname(config));
  const name = basename(config ?? CONFIGURATION_NAME);
  return { folder, path: name === CONFIGURATION_NAME ? folder : join(folder, name) };
}

/** The configuration file that a command goes by. It is not read, so a slip in it hinders nothing. */
export function configFileOf({ cwd, config }: Place): string | null {
  return config === undefined ? (searchConfiguration(cwd).file ?? null) : resolve(cwd, config);
}

/** The project that a command is given in. */
export const projectOf = (options: Place): Project =>
  projectAt(configFileOf(options), resolve(options.cwd, options.workspace ?? '.'));

/** The project that a session last ran in. */
export const projectOfLaunch = ({ config, workspace }: Launch): Project =>
  projectAt(config, workspace);

/** Whether a project has been moved or deleted. */
export const isGone = ({ path }: Project): boolean => !existsSync(path) || realPath(path) !== path;
