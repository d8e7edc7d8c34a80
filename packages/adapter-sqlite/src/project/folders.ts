import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Place } from './project.ts';

function stateFolder(): string {
  const paths = envPaths('tollgate', { suffix: '' });
  // Only XDG has a place for state, which this library calls `log`.
  return ['darwin', 'win32'].includes(process.platform) ? paths.data : paths.log;
}

/** The folder under which projects have their data, and then those that other options would give. */
export function dataFolders({ cwd, env, dataDir }: Place): [string, ...string[]] {
  const named = [dataDir, env.TOLLGATE_DATA_DIR].flatMap((path) => (path ? [path] : []));
  const [first, ...others] = [...named, stateFolder()];
  return [resolve(cwd, first), ...others.map((path) => resolve(cwd, path))];
}

export const journalFile = (dataDir: string): string => join(dataDir, 'journal.db');

export const hasJournal = (dataDir: string): boolean => existsSync(journalFile(dataDir));
