import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { pathIn, settingFault } from '@tollgate/adapter-local/internal/config-file';
import type * as Sqlite from '@tollgate/adapter-sqlite';
import type { BackupSummary } from '@tollgate/adapter-sqlite';
import { parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Configuration } from '../configuration/load.ts';
import { journalFile } from '../data-folder.ts';
import type { HostOptions } from '../options.ts';
import { ownFolder } from '../project/own-folder.ts';
import { holds, problemWithPlace } from '../store/backup-place.ts';

/** The copies of a SQLite journal in one folder. A name is a file's, and never a path. */
export interface Backups {
  /** In the order of their names. */
  list(): Promise<string[]>;
  take(name: string): Promise<BackupSummary>;
  /** Checks it whole. */
  describe(name: string): Promise<BackupSummary>;
  restore(name: string): Promise<BackupSummary>;
}

const Name = z
  .string()
  .regex(
    /^[A-Za-z\d][\w.-]{0,127}(?<!\.)$/,
    'must be a file name of at most 128 letters, digits, dots, dashes and underscores, such as monday.db',
  )
  .refine(
    (name) => !/(\.key|\.new|-wal|-shm|-journal)$/i.test(name),
    'must not end as the files beside a backup do: .key, .new, -wal, -shm or -journal',
  );

function problemWith(folder: string, workspace: string, options: HostOptions): string | undefined {
  const misplaced = problemWithPlace(folder, options);
  if (misplaced) return misplaced;
  if (holds(folder, workspace) || holds(folder, ownFolder(options)))
    return 'must be a folder of its own, with neither the workspace nor the data folder in it.';
  const isFile = existsSync(folder) && !existsSync(join(folder, sep));
  return isFile ? 'must name a folder, and this is a file.' : undefined;
}

/** The backups in the folder that the settings name, if they name one and the journal is SQLite. */
export function backupsOf(
  configuration: Configuration,
  options: HostOptions,
  workspace: string,
): Backups | undefined {
  const { server, journal } = configuration.settings;
  if (server?.backups === undefined) return undefined;
  if (journal) {
    options.onWarning?.('server.backups is not used: Postgres is backed up by its own tools.');
    return undefined;
  }
  const folder = pathIn(configuration, server.backups);
  const problem = problemWith(folder, workspace, options);
  if (problem) throw configuration.locate(settingFault(['server', 'backups'], problem));

  const adapter = (): Promise<typeof Sqlite> => import('@tollgate/adapter-sqlite');
  const live = (): string => journalFile(ownFolder(options));
  const pathOf = (name: string): string =>
    join(folder, parseOption(Name, name, 'request_invalid', ['name']));
  return {
    async list() {
      const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
      const files = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
      return files.filter((name) => Name.safeParse(name).success).sort();
    },
    take: async (name) => (await adapter()).backUpJournal(live(), pathOf(name)),
    describe: async (name) => (await adapter()).describeBackup(pathOf(name)),
    restore: async (name) => (await adapter()).restoreJournal(live(), pathOf(name)),
  };
}
