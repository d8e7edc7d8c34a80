import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { ensurePrivateFolder } from '@tollgate/adapter-sqlite/internal/private-folder';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import { FORMAT, migrate, readFormat } from './schema.ts';

const MAX_LOCK_WAIT_MS = 5000;

type Statement = ReturnType<DatabaseSyncInstance['prepare']>;
type Value = string | number | Uint8Array | null;

/**
 * The gateway's SQLite file, which an operator's commands open beside the service. Any write
 * survives the end of the process; one made `durably` also survives a power cut.
 */
export class Database {
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, Statement>();

  private constructor(connection: DatabaseSyncInstance) {
    this.#connection = connection;
  }

  /** Opens the file, or creates it for its owner alone, and brings it to the current format. */
  static open(path: string): Database {
    let connection: DatabaseSyncInstance | undefined;
    try {
      const names = ['', '-wal', '-shm'].map((suffix) => basename(path) + suffix);
      ensurePrivateFolder(dirname(path), names);
      if (!existsSync(path)) appendFileSync(path, '', { mode: 0o600 });
      const opened = (connection = new DatabaseSync(path, { timeout: MAX_LOCK_WAIT_MS }));
      const format = readFormat(opened, path);
      opened.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON');
      const database = new Database(opened);
      if (format < FORMAT) database.durably(() => migrate(opened, path));
      return database;
    } catch (cause) {
      connection?.close();
      if (cause instanceof TollgateError) throw cause;
      const message = `${path} cannot be opened (${messageOf(cause)}); check dataDir.`;
      throw new TollgateError('gateway_database_unusable', message, { cause });
    }
  }

  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The number of rows that changed. */
  change(sql: string, ...values: Value[]): number {
    return this.#prepared(sql).run(...values).changes;
  }

  /** Does all of the work or none, and has it on the disk before returning. */
  durably<Result>(work: () => Result): Result {
    const connection = this.#connection;
    if (connection.isTransaction) return work();
    connection.exec('PRAGMA synchronous = FULL');
    try {
      connection.exec('BEGIN IMMEDIATE');
      const result = work();
      connection.exec('COMMIT');
      return result;
    } finally {
      this.#endTransaction();
    }
  }

  /** The key of the access tokens. It is made once, so that they outlive a restart. */
  signingKey(): Uint8Array {
    return this.durably(() => {
      const [stored] = this.rows<{ secret: Uint8Array }>('SELECT secret FROM signing_key');
      const secret = stored?.secret ?? randomBytes(32);
      if (!stored) this.change('INSERT INTO signing_key VALUES (?)', secret);
      return secret;
    });
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  #endTransaction(): void {
    if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
    this.#connection.exec('PRAGMA synchronous = NORMAL');
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
