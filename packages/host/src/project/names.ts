// Names that follow from a project. They leave the machine in exports, so they hold no path.
import { nameFrom, projectIdAt } from '@tollgate/adapter-sqlite/internal/project';
import type { Configuration } from '../configuration/load.ts';
import type { HostOptions } from '../options.ts';
import { ownFolder } from './own-folder.ts';

/** What sessions record as their project. All who share a journal are one, so its place is the name. */
export function projectIdOf(
  { settings: { journal } }: Configuration,
  options: HostOptions,
): string {
  return journal
    ? nameFrom('schema', journal.schema ?? 'tollgate')
    : projectIdAt(ownFolder(options));
}

/** A session for a call that has only a key. The same call finds it again, and so its workspace. */
export const sessionIdForKey = (options: HostOptions, caller: string, key: string): string =>
  nameFrom('key', ownFolder(options), caller, key);
