import { TollgateError } from '@tollgate/types';
import { journalConfiguration } from '../cluster/journal.ts';
import { nameConfiguration } from '../configuration/load.ts';
import { journalFile } from '../data-folder.ts';
import type { HostOptions } from '../options.ts';
import { ownFolder, shareOut } from '../project/own-folder.ts';

export const isOnPostgres = async (options: HostOptions): Promise<boolean> =>
  (await journalConfiguration(options)).settings.journal !== undefined;

/** The path of the project's SQLite journal, which is not opened. On Postgres it refuses with this advice. */
export async function sqliteFileOf(options: HostOptions, advice: string): Promise<string> {
  nameConfiguration(options);
  if (await isOnPostgres(options))
    throw new TollgateError('request_invalid', `This project's journal is in Postgres. ${advice}`);
  await shareOut(options);
  return journalFile(ownFolder(options));
}
