import { join, resolve } from 'node:path';
import {
  pathIn,
  readConfigurationFile,
  settingFault,
} from '@tollgate/adapter-local/internal/config-file';
import type { ConfigurationFile } from '@tollgate/adapter-local/internal/config-file';
import { Settings, TEXT_PLACES } from './schema.ts';

/** Where the gateway's file is. */
export interface GatewayLocation {
  /** Defaults to `gateway.yaml`. */
  readonly config?: string;
  /** Defaults to this process's. */
  readonly cwd?: string;
}

export type Configuration = ConfigurationFile<Settings>;
export type Environment = Readonly<Record<string, string | undefined>>;

export function loadConfiguration({
  config = 'gateway.yaml',
  cwd = process.cwd(),
}: GatewayLocation): Promise<Configuration> {
  return readConfigurationFile(Settings, resolve(cwd, config), cwd, TEXT_PLACES);
}

export const dataFolderOf = (configuration: Configuration): string =>
  pathIn(configuration, configuration.settings.dataDir);

export const databaseFileOf = (configuration: Configuration): string =>
  join(dataFolderOf(configuration), 'gateway.db');

/** The secret in the variable that the setting at `path` names. */
export function secretIn(env: Environment, variable: string, path: readonly string[]): string {
  const secret = env[variable]?.trim();
  if (!secret)
    throw settingFault(path, `set the environment variable ${variable}, which is empty.`);
  if (/^[ -~]+$/.test(secret)) return secret;
  throw settingFault(path, `${variable} must be one line of plain ASCII text; copy it again.`);
}
