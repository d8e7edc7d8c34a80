import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { TollgateError } from '@tollgate/types';

/** "TGGW", which tells this file from a journal or another program's database. */
const APPLICATION_ID = 0x54474757;

/** The one at index N takes format N to N + 1. A released one is never edited. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE signing_key (secret BLOB NOT NULL) STRICT;

   CREATE TABLE delegations (
     id TEXT PRIMARY KEY,
     workload TEXT NOT NULL,
     execution_id TEXT NOT NULL,
     caller TEXT NOT NULL,
     grants TEXT NOT NULL,
     revision INTEGER NOT NULL,
     created_at INTEGER NOT NULL,
     expires_at_seconds INTEGER NOT NULL,
     revoked_by TEXT,
     UNIQUE (workload, execution_id)
   ) STRICT;

   -- A null reply is that of work which has begun, and is not known to have ended.
   CREATE TABLE replies (
     scope TEXT NOT NULL,
     key TEXT NOT NULL,
     fingerprint TEXT NOT NULL,
     reply TEXT,
     stored_at INTEGER NOT NULL,
     PRIMARY KEY (scope, key)
   ) STRICT;
   CREATE INDEX replies_by_age ON replies (stored_at);

   CREATE TABLE batches (
     conversation_id TEXT NOT NULL,
     key TEXT NOT NULL,
     PRIMARY KEY (conversation_id, key)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE messages (
     sequence INTEGER PRIMARY KEY,
     conversation_id TEXT NOT NULL,
     message TEXT NOT NULL
   ) STRICT;
   CREATE INDEX messages_by_conversation ON messages (conversation_id);

   CREATE TABLE reports (
     sequence INTEGER PRIMARY KEY,
     lease_id TEXT NOT NULL,
     kind TEXT NOT NULL,
     content TEXT NOT NULL
   ) STRICT;
   CREATE INDEX reports_by_lease ON reports (lease_id);

   CREATE TABLE audit (
     sequence INTEGER PRIMARY KEY,
     lease_id TEXT,
     entry TEXT NOT NULL
   ) STRICT;
   CREATE INDEX audit_by_lease ON audit (lease_id);`,

  'CREATE TABLE caller_tokens (caller TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT',
];

export const FORMAT = MIGRATIONS.length;

/** The file's format, 0 if it is empty. It refuses one that this version must not touch. */
export function readFormat(connection: DatabaseSyncInstance, path: string): number {
  const { id, format, tables } = connection
    .prepare(
      `SELECT application_id AS id, user_version AS format,
              (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as { id: number; format: number; tables: number };
  if (id === 0 && tables === 0) return 0;
  if (id !== APPLICATION_ID) {
    const message = `${path} is not a gateway's database; choose another dataDir.`;
    throw new TollgateError('gateway_database_foreign', message);
  }
  if (format <= FORMAT) return format;
  const message = `${path} has format ${format}, and this gateway reads up to format ${FORMAT}; upgrade Tollgate.`;
  throw new TollgateError('gateway_format_newer', message);
}

/** Call it under the write lock: another process may have migrated since the format was read. */
export function migrate(connection: DatabaseSyncInstance, path: string): void {
  for (const migration of MIGRATIONS.slice(readFormat(connection, path)))
    connection.exec(migration);
  connection.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}`);
}
