// Neither of these opens the project's journal: a backup must not upgrade it, and a restore mends it.
import { resolve } from 'node:path';
import type { BackupSummary } from '@tollgate/adapter-sqlite';
import type { HostOptions } from '../options.ts';
import { takeOwnFolder } from '../project/own-folder.ts';
import { sqliteFileOf } from './file.ts';

const ON_POSTGRES =
  'Back it up with pg_dump, and restore it with pg_restore. After a restore, run `tollgate hold set` before any server or worker starts.';

/** A backup's file and contents, and the journal that it is of or for. */
export interface Backup extends BackupSummary {
  readonly file: string;
  readonly journal: string;
}

export async function backUp(options: HostOptions, path: string): Promise<Backup> {
  const [journal, file] = [await sqliteFileOf(options, ON_POSTGRES), resolve(options.cwd, path)];
  const { backUpJournal } = await import('@tollgate/adapter-sqlite');
  return { ...(await backUpJournal(journal, file)), file, journal };
}

/** Checks a backup whole, and puts it in the journal's place if `isAgreed` says so. */
export async function restoreBackup(
  options: HostOptions,
  path: string,
  isAgreed: (backup: Backup) => Promise<boolean>,
): Promise<Backup | undefined> {
  const [journal, file] = [await sqliteFileOf(options, ON_POSTGRES), resolve(options.cwd, path)];
  const { describeBackup, restoreJournal } = await import('@tollgate/adapter-sqlite');
  if (!(await isAgreed({ ...(await describeBackup(file)), file, journal }))) return undefined;
  await takeOwnFolder(options);
  return { ...(await restoreJournal(journal, file)), file, journal };
}
