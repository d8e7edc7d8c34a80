import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Journal } from '@tollgate/ports';
import envPaths from 'env-paths';
import type { Surroundings } from './options.ts';

function stateFolder(): string {
  const paths = envPaths('tollgate', { suffix: '' });
  // Only XDG has a place for state, which this library calls `log`.
  return ['darwin', 'win32'].includes(process.platform) ? paths.data : paths.log;
}

/** The folder under which projects have their data, and then those that other options would give. */
export function dataFolders({ cwd, env, dataDir }: Surroundings): [string, ...string[]] {
  const named = [dataDir, env.TOLLGATE_DATA_DIR].flatMap((path) => (path ? [path] : []));
  const [first, ...others] = [...named, stateFolder()];
  return [resolve(cwd, first), ...others.map((path) => resolve(cwd, path))];
}

export const journalFile = (dataDir: string): string => join(dataDir, 'journal.db');

export const hasJournal = (dataDir: string): boolean => existsSync(journalFile(dataDir));

/** Opens the SQLite journal of a data folder, creating both if need be. */
export async function openJournal(dataDir: string): Promise<Journal> {
  const { sqliteJournal } = await import('@tollgate/adapter-sqlite');
  return sqliteJournal(journalFile(dataDir));
}

/** Merely looking into a data folder does not create it. */
export async function existingJournal(dataDir: string): Promise<Journal | undefined> {
  return hasJournal(dataDir) ? openJournal(dataDir) : undefined;
}
