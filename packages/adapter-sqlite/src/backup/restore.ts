// A restore prepares a migrated copy that is on hold, and then puts it in place in one step.
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { HOLD_NOTICE_MS, refusal } from '@tollgate/ports/internal';
import { hasStaleLog, headerOf, isDatabase, isSameFile } from '../descriptor.ts';
import { driver } from '../driver.ts';
import { notAJournal, storageFailure } from '../failures.ts';
import { giveTo, keepOutOfGit, syncFolder } from '../files.ts';
import { migrate } from '../format.ts';
import { keyPathOf, readKeys, withKeys, writeKeys } from '../key-file.ts';
import type { Keys } from '../key-file.ts';
import { offThread } from '../off-thread.ts';
import { openFile, withWriteLock } from '../open.ts';
import { JOURNAL } from '../schema.ts';
import { checkBackup } from './check.ts';
import type { BackupSummary, CheckedBackup } from './check.ts';
import { withDraft } from './draft.ts';
import { holdForRestore, holdRestored, spentBy } from './hold.ts';
import { assertNoRevocationUndone, assertSameStore, assertSignersKnown } from './trust.ts';

const ALL_PAGES = 2 ** 31 - 1;
const APPLICATION_ID_AT = 68;

/** A journal whose first page is lost is not even known for one. */
function isUnreadable(error: unknown): boolean {
  const { code } = storageFailure(error, '');
  return code === 'journal_corrupt' || code === 'not_a_journal';
}

/** Does what a damaged journal may not allow. It is being replaced, so that is no reason to stop. */
function unlessDamaged<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}

/** Tells what is left of a journal from a file of the user's that was named by mistake. */
function assertWasJournal(path: string): void {
  if (!fs.statSync(path, { bigint: true }).isFile()) throw notAJournal(path);
  const header = headerOf(path);
  if (!header) throw notAJournal(path);
  const wasJournal = isDatabase(header)
    ? header.readUInt32BE(APPLICATION_ID_AT) === JOURNAL.applicationId
    : header.every((byte) => byte === 0) || [keyPathOf(path), `${path}-wal`].some(fs.existsSync);
  if (!wasJournal) throw notAJournal(path);
}

/** A connection to the journal, unless it is missing or too damaged to have one. */
function connectTo(path: string): DatabaseSyncInstance | undefined {
  if (!fs.existsSync(path)) return undefined;
  const connection = unlessDamaged(() => openFile(path, (file) => file.connection));
  if (!connection) assertWasJournal(path);
  return connection;
}

/** The journal's own private key stays, and no key or revocation of either side is lost. */
function keysAfter(path: string, { keys: offered }: CheckedBackup): Keys | undefined {
  if (!fs.existsSync(keyPathOf(path))) return offered;
  return withKeys(readKeys(keyPathOf(path)), offered?.publicKeys ?? []);
}

/** One transaction of SQLite's, so the journal's connections stay valid. False if it is too damaged. */
async function writeInto(path: string, copy: DatabaseSyncInstance): Promise<boolean> {
  try {
    await driver().backup(copy, path, { rate: ALL_PAGES });
  } catch (error) {
    if (isUnreadable(error)) return false;
    throw error;
  }
  try {
    // Until this is done, the file and the log keep the replaced pages.
    const busy = await offThread(path, 'write', (ask) => ask('PRAGMA wal_checkpoint(TRUNCATE)'));
    if (busy !== 0) throw new Error('database is locked');
  } catch (error) {
    throw storageFailure(error, path, 'committed');
  }
  return true;
}

/** Killed after the rename, this leaves a file that is refused for its stale log, and never a wrong one. */
function replaceFiles(path: string, draft: string, owner: fs.Stats): void {
  giveTo(draft, owner);
  fs.rmSync(`${path}-journal`, { force: true });
  fs.renameSync(draft, path);
  syncFolder(dirname(path));
  for (const ending of ['-shm', '-wal']) fs.rmSync(path + ending, { force: true });
  syncFolder(dirname(path));
}

async function restore(path: string, draft: string, backup: CheckedBackup): Promise<void> {
  await offThread(backup.path, backup.access, (ask) => ask('VACUUM INTO ?', draft));
  const copy = new (driver().DatabaseSync)(draft);
  let live: DatabaseSyncInstance | undefined;
  try {
    withWriteLock(copy, () => migrate({ connection: copy, path: draft, schema: JOURNAL }));
    const owner = fs.statSync(fs.existsSync(path) ? path : dirname(path));
    const journal = (live = connectTo(path));
    const adoptKeys = (): void => {
      const keys = keysAfter(path, backup);
      if (!keys) return;
      assertSignersKnown(backup, keys);
      assertNoRevocationUndone(backup.path, copy, keys);
      writeKeys(keyPathOf(path), keys, owner);
    };
    if (journal) {
      unlessDamaged(() => assertSameStore(path, journal, backup, copy));
      withWriteLock(journal, adoptKeys);
      // No action starts unasked from here on, so none loses its record while it is starting.
      unlessDamaged(() => holdForRestore(journal));
      await sleep(HOLD_NOTICE_MS);
    } else adoptKeys();

    const spent = journal && unlessDamaged(() => spentBy(journal));
    withWriteLock(copy, () => holdRestored(copy, spent));
    const canBeWritten = journal ?? (fs.existsSync(path) && !hasStaleLog(path));
    if (canBeWritten && (await writeInto(path, copy))) return;
    copy.close();
    replaceFiles(path, draft, owner);
  } finally {
    if (copy.isOpen) copy.close();
    live?.close();
  }
}

/**
 * Replaces the journal at `path` with a backup, and puts it on hold. The journal may be missing,
 * damaged or in use. A backup that `describeBackup` refuses changes nothing. Nor does another
 * store's, which is refused if the journal holds sessions.
 */
export async function restoreJournal(path: string, backupPath: string): Promise<BackupSummary> {
  const backup = await checkBackup(backupPath);
  const exists = fs.existsSync(path);
  const target = exists ? fs.realpathSync(path) : resolve(path);
  const statOf = (file: string): fs.BigIntStats => fs.statSync(file, { bigint: true });
  if (exists && isSameFile(statOf(target), statOf(backup.path))) {
    const message = `${target} is the journal itself; give the path of a backup.`;
    throw refusal('invalid', 'journal_path_invalid', message);
  }
  try {
    keepOutOfGit(target);
    await withDraft(dirname(target), (draft) => restore(target, draft, backup));
  } catch (error) {
    throw storageFailure(error, target);
  }
  // By then every process has read the new hold, or has found its file replaced.
  await sleep(HOLD_NOTICE_MS);
  return backup.summary;
}
