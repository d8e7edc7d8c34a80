import { existsSync, renameSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { refusal } from '@tollgate/ports/internal';
import { isDamage, storageFailure } from '../failures.ts';
import { keepOutOfGit, syncFolder } from '../files.ts';
import { keyPathOf, readKeys, writeKeys } from '../key-file.ts';
import { offThread } from '../off-thread.ts';
import { assertJournalAt, openFile } from '../open.ts';
import { summaryOf } from './check.ts';
import type { BackupSummary } from './check.ts';
import { appendDigest } from './digest.ts';
import { withDraft } from './draft.ts';
import { MARKER } from './hold.ts';

function assertUnused(backup: string): void {
  if (!existsSync(backup) && !existsSync(keyPathOf(backup))) return;
  const message = `${backup} or its key exists already; give the backup a new name.`;
  throw refusal('invalid', 'journal_path_invalid', message);
}

async function take(journal: string, draft: string, backup: string): Promise<BackupSummary> {
  const takenAt = Date.now();
  // This reads one moment's rows and writes them anew, so no byte of a deleted one comes along.
  await offThread(journal, 'write', (ask) => ask('VACUUM INTO ?', draft)).catch(
    (error: unknown) => {
      throw isDamage(error) ? storageFailure(error, journal) : error;
    },
  );
  // Read afterwards, the key file has every key that has signed a row of the copy.
  const keys = existsSync(keyPathOf(journal)) ? readKeys(keyPathOf(journal)) : undefined;
  const keyIds = JSON.stringify(keys?.trusted.map(({ keyId }) => keyId) ?? []);
  const summary = await offThread(draft, 'write', async (ask) => {
    await ask(`DROP TABLE IF EXISTS ${MARKER}`);
    await ask(`CREATE TABLE ${MARKER} (taken_at INTEGER NOT NULL, key_ids TEXT NOT NULL)`);
    await ask(`INSERT INTO ${MARKER} VALUES (?, ?)`, takenAt, keyIds);
    return summaryOf(ask);
  });
  await appendDigest(draft);

  assertUnused(backup);
  if (keys) writeKeys(keyPathOf(backup), keys, statSync(draft));
  renameSync(draft, backup);
  syncFolder(dirname(backup));
  return { takenAt, ...summary };
}

/**
 * Copies the journal at `path`, which may be in use, to the new file `backupPath`, and its key to
 * `<backupPath>.key`. Like the originals, the copies are for their owner alone, and git ignores them.
 */
export async function backUpJournal(path: string, backupPath: string): Promise<BackupSummary> {
  assertJournalAt(path);
  const backup = resolve(backupPath);
  assertUnused(backup);
  // A backup that is taken before an upgrade must be one that the earlier version can open.
  const journal = openFile(path, (file) => file, { migrates: false });
  journal.connection.close();
  try {
    keepOutOfGit(backup);
    return await withDraft(dirname(backup), (draft) => take(journal.path, draft, backup));
  } catch (error) {
    throw storageFailure(error, backup);
  }
}
