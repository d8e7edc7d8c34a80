import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { notAJournal, refusal } from './failures.ts';

/** "TOLL", in the file's header. */
const APPLICATION_ID = 0x544f4c4c;

/** Entry n takes format n to n + 1. A released entry never changes: add another. */
const MIGRATIONS = [
  `CREATE TABLE events (
    session_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    body TEXT NOT NULL,
    hash TEXT NOT NULL,
    key_id TEXT,
    signature TEXT,
    time INTEGER NOT NULL,
    PRIMARY KEY (session_id, sequence)
  );
  CREATE TABLE inbox (
    session_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    body TEXT NOT NULL,
    key_id TEXT NOT NULL,
    signature TEXT NOT NULL,
    PRIMARY KEY (session_id, sequence)
  );
  CREATE TABLE sessions (
    session_id TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    inbox_read INTEGER NOT NULL,
    due INTEGER NOT NULL,
    sequence INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX sessions_by_status ON sessions (status);
  CREATE INDEX sessions_due ON sessions (session_id) WHERE due;
  CREATE TABLE claims (
    -- Never reused, so epochs keep growing although a deleted session leaves no row behind.
    epoch INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL UNIQUE,
    holder TEXT NOT NULL,
    brief INTEGER NOT NULL,
    renewed_at INTEGER NOT NULL
  );
  CREATE TABLE blobs (
    session_id TEXT NOT NULL,
    key TEXT NOT NULL,
    padding BLOB NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (session_id, key)
  );`,
  `CREATE TABLE call_keys (
    key TEXT PRIMARY KEY,
    -- Null once the session has been deleted: the key is then spent.
    session_id TEXT
  ) WITHOUT ROWID;
  CREATE INDEX call_keys_by_session ON call_keys (session_id) WHERE session_id IS NOT NULL;`,
];

export const FORMAT = MIGRATIONS.length;

export function assertKnownFormat(format: number, path: string): void {
  if (format <= FORMAT) return;
  throw refusal(
    'invalid',
    'journal_format_unsupported',
    `The journal ${path} has format ${format}, but this version reads up to format ${FORMAT}; upgrade Tollgate.`,
  );
}

/** The file's format, which is 0 while it is empty. Refuses any file that is not ours to write. */
export function readFormat(connection: DatabaseSyncInstance, path: string): number {
  // A prepared statement would keep a refused file open until the garbage collector took it.
  let header: number[] = [];
  connection.function('report', { varargs: true, directOnly: true }, (...values: number[]) => {
    header = values;
  });
  connection.exec(
    `SELECT report(application_id, user_version, (SELECT count(*) FROM sqlite_schema))
     FROM pragma_application_id, pragma_user_version`,
  );
  const [owner, format = 0, tables] = header;
  if (owner === 0 && format === 0 && tables === 0) return 0;
  if (owner !== APPLICATION_ID) throw notAJournal(path);
  assertKnownFormat(format, path);
  return format;
}

/** Brings the file up to `FORMAT`. Hold the write lock: another process may be doing the same. */
export function migrate(connection: DatabaseSyncInstance, path: string): void {
  for (const migration of MIGRATIONS.slice(readFormat(connection, path))) {
    connection.exec(migration);
  }
  connection.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}`);
}
