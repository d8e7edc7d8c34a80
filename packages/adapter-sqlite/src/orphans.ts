// A damaged table cannot be dropped, since that reads each of its pages. It can only be struck from
// the schema. Its pages then belong to nothing, and keep their bytes until the file is written anew.
import { refusal } from '@tollgate/ports/internal';
import type { Database } from './database.ts';
import { isDamage } from './failures.ts';
import { offThread } from './off-thread.ts';

/** Made when it is first needed. It has a row for each time that pages were left behind. */
const ORPHANS = 'orphaned_pages';

/** In a write: strikes out the tables whose names match a GLOB, with their indexes. */
export function abandonTables(database: Database, names: string): void {
  database.editSchema(`DELETE FROM sqlite_schema WHERE tbl_name GLOB '${names}'`);
  database.execute(
    `CREATE TABLE IF NOT EXISTS ${ORPHANS} (id INTEGER PRIMARY KEY AUTOINCREMENT);
     INSERT INTO ${ORPHANS} DEFAULT VALUES`,
  );
}

/** Writes the file anew if it has such pages. Other writers wait for as long as that takes. */
export async function removeOrphans(database: Database): Promise<void> {
  if (!database.prepare<[1]>('SELECT 1 FROM sqlite_schema WHERE name = ?').get(ORPHANS)) return;
  const [last] = database.prepare<[number | null]>(`SELECT max(id) FROM ${ORPHANS}`).get() ?? [];
  if (!last) return;
  await offThread(database.path, 'write', async (ask) => {
    await ask('VACUUM');
    await ask(`DELETE FROM ${ORPHANS} WHERE id <= ?`, last);
  }).catch((error: unknown) => {
    if (!isDamage(error)) throw error;
    const message = `The journal ${database.path} is damaged in several places, and may keep copies of deleted sessions there; restore it from a backup with \`tollgate restore\`, and erase them again.`;
    throw refusal('unavailable', 'journal_corrupt', message);
  });
}
