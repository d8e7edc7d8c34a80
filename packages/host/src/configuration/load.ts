import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { readConfigurationFile } from '@tollgate/config-file/internal';
import { TollgateError } from '@tollgate/types';
import type { HostOptions } from '../options.ts';
import { Settings, TEXT_PLACES } from './schema.ts';

export const CONFIGURATION_NAME = 'tollgate.yaml';

/** A configuration file, or the lack of one. */
export interface Configuration {
  readonly file?: string;
  readonly settings: Settings;
  /** Gives an error about a setting its file and line. Any other error is returned as it is. */
  locate(error: unknown): unknown;
}

/** The absence of a file. */
export const NO_CONFIGURATION: Configuration = { settings: {}, locate: (error) => error };

/** The configuration file of a folder. A near miss is refused: its policy would be ignored. */
export async function findConfiguration(folder: string): Promise<string | undefined> {
  // A folder that cannot be listed may still hold the file, and reading it will tell.
  const names = await readdir(folder).catch(() => [CONFIGURATION_NAME]);
  if (names.includes(CONFIGURATION_NAME)) return join(folder, CONFIGURATION_NAME);
  const nearMiss = names.find((name) => /^tollgate\.ya?ml(\.txt)?$/i.test(name));
  if (nearMiss === undefined) return undefined;
  const message = `Rename ${nearMiss} to ${CONFIGURATION_NAME}, or name it with --config.`;
  throw new TollgateError('configuration_invalid', message);
}

/** The file that `config` names, or else the one in `cwd`, if there is one. */
export async function configurationOf({ cwd, config }: HostOptions): Promise<Configuration> {
  const file = config === undefined ? await findConfiguration(cwd) : resolve(cwd, config);
  return loadConfiguration(file, cwd);
}

/** Reads a configuration file. Its faults name it as seen from `cwd`. */
export async function loadConfiguration(
  file: string | undefined,
  cwd: string,
): Promise<Configuration> {
  return file === undefined
    ? NO_CONFIGURATION
    : readConfigurationFile(Settings, file, cwd, TEXT_PLACES);
}
