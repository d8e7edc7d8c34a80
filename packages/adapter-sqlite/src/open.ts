import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { refusal } from '@tollgate/ports/internal';
import { holdRestored, isBackup } from './backup/hold.ts';
import { hasStaleLog } from './descriptor.ts';
import { driver } from './driver.ts';
import { isLocked, MAX_LOCK_WAIT_MS } from './failures.ts';
import { ensurePrivateFile, keepOutOfGit } from './files.ts';
import { migrate, readFormat } from './format.ts';
import type { OpenFile, Schema } from './format.ts';
import { JOURNAL } from './schema.ts';

/** Runs the work in a transaction, while no other process can write. */
export function withWriteLock<Result>(
  connection: DatabaseSyncInstance,
  work: () => Result,
): Result {
  connection.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    connection.exec('COMMIT');
    return result;
  } finally {
    if (connection.isTransaction) connection.exec('ROLLBACK');
  }
}

export function assertJournalAt(path: string): void {
  if (existsSync(path)) return;
  const message = `There is no journal at ${path}; give the path of the database file.`;
  throw refusal('not_found', 'journal_not_found', message);
}

/** Refuses the files that a writable connection would change merely by looking at them. */
function inspect(path: string, schema: Schema): void {
  const stats = statSync(path);
  // SQLite takes a file of one byte for an empty one.
  if (!stats.isFile() || stats.size === 1) throw schema.foreign(path);
  if (schema === JOURNAL && hasStaleLog(path)) {
    const message = `${path} has been copied over a journal whose write-ahead log is still there, and would be damaged by it. Run \`tollgate restore\` with the backup instead.`;
    throw refusal('unavailable', 'journal_corrupt', message);
  }
  // Closing a writable connection would fold a leftover log into the file.
  if (!existsSync(`${path}-wal`)) return;
  const reader = new (driver().DatabaseSync)(path, { readOnly: true, timeout: MAX_LOCK_WAIT_MS });
  try {
    readFormat({ connection: reader, path, schema });
  } finally {
    reader.close();
  }
}

/** SQLite does not wait for this lock by itself: of two processes that both ask, one fails. */
function useWriteAheadLog(connection: DatabaseSyncInstance): void {
  const deadline = performance.now() + MAX_LOCK_WAIT_MS;
  // Opening is synchronous, so this cannot use `retrying`.
  for (;;) {
    try {
      connection.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!isLocked(error) || performance.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/** However a backup has come to be opened, it starts on hold. Another process may be seeing to that. */
function holdIfBackup(connection: DatabaseSyncInstance): void {
  if (!isBackup(connection)) return;
  withWriteLock(connection, () => {
    if (isBackup(connection)) holdRestored(connection);
  });
}

/** Opens or creates a private file and hands it to `use`. If that throws, the file is closed. */
export function openFile<Result>(
  givenPath: string,
  use: (file: OpenFile) => Result,
  { schema = JOURNAL, migrates = true } = {},
): Result {
  if (givenPath === '' || givenPath === ':memory:') {
    const message = 'Give the journal the path of a file, such as .tollgate/journal.db.';
    throw refusal('invalid', 'journal_path_invalid', message);
  }
  const { DatabaseSync } = driver();
  let connection: DatabaseSyncInstance | undefined;
  try {
    ensurePrivateFile(resolve(givenPath));
    const path = realpathSync(resolve(givenPath));
    inspect(path, schema);
    // SQLite would open it for reading, and leave a log that is read-only too.
    accessSync(path, constants.W_OK);
    connection = new DatabaseSync(path, { timeout: MAX_LOCK_WAIT_MS });
    const file = { connection, path, schema };
    const isOld = readFormat(file) < schema.migrations.length;
    // The file may be older than the repository around it.
    keepOutOfGit(path);
    // On macOS only `fullfsync` reaches the disk itself.
    connection.exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON');
    useWriteAheadLog(connection);
    if (migrates && isOld) withWriteLock(connection, () => migrate(file));
    if (migrates && schema === JOURNAL) holdIfBackup(connection);
    return use(file);
  } catch (error) {
    connection?.close();
    throw schema.unusable(error, resolve(givenPath));
  }
}
