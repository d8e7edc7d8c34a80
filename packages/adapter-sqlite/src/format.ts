import type { DatabaseSyncInstance } from '@photostructure/sqlite';

/** A kind of database file: its tables, and the words in which it is refused. */
export interface Schema {
  /** In the file's header, where it tells this kind from any other. */
  readonly applicationId: number;
  /** Entry n takes format n to n + 1. A released entry never changes: add another. */
  readonly migrations: readonly string[];
  readonly foreign: (path: string) => Error;
  readonly tooNew: (path: string, format: number) => Error;
  /** Words whatever was thrown while the file was being opened. */
  readonly unusable: (cause: unknown, path: string) => Error;
}

/** A connection to a database, the file's real path, and its kind. */
export interface OpenFile {
  readonly connection: DatabaseSyncInstance;
  readonly path: string;
  readonly schema: Schema;
}

type Header = Record<'owner' | 'format' | 'tables', number>;

export function assertKnownFormat({ path, schema }: OpenFile, format: number): void {
  if (format > schema.migrations.length) throw schema.tooNew(path, format);
}

/** The file's format, which is 0 while it is empty. Refuses any file that is not ours to write. */
export function readFormat(file: OpenFile): number {
  const { connection, path, schema } = file;
  const query = `SELECT application_id AS owner, user_version AS format,
    (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_application_id, pragma_user_version`;
  const { owner, format, tables } = connection.prepare(query).get() as Header;
  if (owner === 0 && format === 0 && tables === 0) return 0;
  if (owner !== schema.applicationId) throw schema.foreign(path);
  assertKnownFormat(file, format);
  return format;
}

/** Brings the file to the newest format. Hold the write lock: another process may be doing so too. */
export function migrate(file: OpenFile): void {
  const { applicationId, migrations } = file.schema;
  for (const migration of migrations.slice(readFormat(file))) file.connection.exec(migration);
  file.connection.exec(
    `PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${migrations.length}`,
  );
}
