import { readdir, readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { OptionError, TollgateError } from '@tollgate/types';
import type { HostOptions } from '../options.ts';
import { parseSettings } from './schema.ts';
import type { Settings } from './schema.ts';

export const CONFIGURATION_NAME = 'tollgate.yaml';

const MAX_FILE_BYTES = 1024 * 1024;

/** A configuration file, or the lack of one. */
export interface Configuration {
  readonly file?: string;
  readonly settings: Settings;
  /** Gives an error about a setting its file and line. Any other error is returned as it is. */
  locate(error: unknown): unknown;
}

/** The absence of a file. */
export const NO_CONFIGURATION: Configuration = { settings: {}, locate: (error) => error };

/** A host path in a setting. It starts at the file's folder, or with `~` at the home folder. */
export function pathIn({ file = '.' }: Configuration, path: string): string {
  return resolve(
    dirname(file),
    path.replace(/^~(?=$|\/)/, () => homedir()),
  );
}

const unusable = (message: string): TollgateError =>
  new TollgateError('configuration_invalid', message);

/** The configuration file of a folder. A near miss is refused: its policy would be ignored. */
export async function findConfiguration(folder: string): Promise<string | undefined> {
  // A folder that cannot be listed may still hold the file, and reading it will tell.
  const names = await readdir(folder).catch(() => [CONFIGURATION_NAME]);
  if (names.includes(CONFIGURATION_NAME)) return join(folder, CONFIGURATION_NAME);
  const nearMiss = names.find((name) => /^tollgate\.ya?ml(\.txt)?$/i.test(name));
  if (nearMiss === undefined) return undefined;
  throw unusable(`Rename ${nearMiss} to ${CONFIGURATION_NAME}, or name it with --config.`);
}

async function readText(file: string, name: string): Promise<string> {
  let bytes: Uint8Array | undefined;
  try {
    if ((await stat(file)).size <= MAX_FILE_BYTES) bytes = await readFile(file);
  } catch (error) {
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw unusable(`${name} cannot be read (${code}); give --config the path of a YAML file.`);
  }
  if (!bytes) throw unusable(`${name} is larger than 1 MiB; give --config a smaller file.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw unusable(`${name} is not UTF-8 text; save it with that encoding.`);
  }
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
  if (file === undefined) return NO_CONFIGURATION;
  const nearby = relative(cwd, file);
  const name = nearby === '' || nearby.startsWith('..') ? resolve(file) : nearby;
  const { YamlSource } = await import('./yaml-source.ts');
  const source = new YamlSource(name, await readText(file, name));
  const locate = (error: unknown): unknown =>
    error instanceof OptionError ? source.fault(error.path, error.message) : error;
  try {
    return { file, settings: parseSettings(source.value), locate };
  } catch (error) {
    throw locate(error);
  }
}
