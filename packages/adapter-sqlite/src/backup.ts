import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { refusal } from '@tollgate/ports/internal';
import { ensurePrivateFile, replacePrivateFile } from './files.ts';
import { openFile } from './open.ts';
import type { OpenFile } from './format.ts';

/**
 * Copies the journal at `path`, which may be in use, to the new file `backupPath`, and its key to
 * `<backupPath>.key`. Like the originals, the copies are for their owner alone, and git ignores them.
 */
export function backUpJournal(path: string, backupPath: string): void {
  if (!existsSync(path)) {
    const message = `There is no journal at ${path}; give the path of the database file.`;
    throw refusal('not_found', 'journal_not_found', message);
  }
  const copy = resolve(backupPath);
  if (existsSync(copy) || existsSync(`${copy}.key`)) {
    const message = `${copy} or its key exists already; give the backup a new name.`;
    throw refusal('invalid', 'journal_path_invalid', message);
  }
  const backUp = (file: OpenFile): void => {
    try {
      ensurePrivateFile(copy);
      file.connection.prepare('VACUUM INTO ?').run(copy);
      const key = `${file.path}.key`;
      if (existsSync(key))
        replacePrivateFile(`${copy}.key`, readFileSync(key, 'utf8'), statSync(copy));
    } catch (error) {
      rmSync(copy, { force: true });
      throw error;
    }
    file.connection.close();
  };
  // A backup that is taken before an upgrade must be one that the earlier version can open.
  openFile(path, backUp, { migrates: false });
}
