// Names that follow from a project. They leave the machine in exports, so they hold no path.
import { hash } from 'node:crypto';
import type { Configuration } from '../configuration/load.ts';
import type { HostOptions } from '../options.ts';
import { realPath } from '../real-path.ts';
import { ownFolder } from './own-folder.ts';

const nameFrom = (...parts: string[]): string => hash('sha256', JSON.stringify(parts)).slice(0, 16);

/** What sessions record as their project. All who share a journal are one, so its place is the name. */
export function projectIdOf(
  { settings: { journal } }: Configuration,
  options: HostOptions,
): string {
  return journal
    ? nameFrom('schema', journal.schema ?? 'tollgate')
    : nameFrom('folder', realPath(ownFolder(options)));
}

/** A session for a call that has only a key. The same call finds it again, and so its workspace. */
export const sessionIdForKey = (options: HostOptions, caller: string, key: string): string =>
  nameFrom('key', ownFolder(options), caller, key);
