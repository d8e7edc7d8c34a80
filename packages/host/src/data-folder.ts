import { dataFolders, hasJournal, journalFile } from '@tollgate/adapter-sqlite/internal/project';
import type { Journal } from '@tollgate/ports';

export { dataFolders, hasJournal, journalFile };

/** Opens the SQLite journal of a data folder, creating both if need be. */
export async function openJournal(dataDir: string): Promise<Journal> {
  const { sqliteJournal } = await import('@tollgate/adapter-sqlite');
  return sqliteJournal(journalFile(dataDir));
}

/** Merely looking into a data folder does not create it. */
export async function existingJournal(dataDir: string): Promise<Journal | undefined> {
  return hasJournal(dataDir) ? openJournal(dataDir) : undefined;
}
