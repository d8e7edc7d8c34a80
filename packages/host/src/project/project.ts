import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { configFileOf } from '../configuration/load.ts';
import { CONFIGURATION_NAME } from '../configuration/search.ts';
import type { Launch } from '../launch.ts';
import type { HostOptions } from '../options.ts';
import { realPath } from '../real-path.ts';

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

/** The project that a command is given in. */
export const projectOf = (options: HostOptions): Project =>
  projectAt(configFileOf(options), resolve(options.cwd, options.workspace ?? '.'));

/** The project that a session last ran in. */
export const projectOfLaunch = ({ config, workspace }: Launch): Project =>
  projectAt(config, workspace);

/** Whether a project has been moved or deleted. */
export const isGone = ({ path }: Project): boolean => !existsSync(path) || realPath(path) !== path;
