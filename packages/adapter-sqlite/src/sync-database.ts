import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { Database } from './database.ts';
import type { OpenFile, Schema } from './format.ts';
import { removeLeftovers } from './leftovers.ts';
import { openFile, withWriteLock } from './open.ts';

type Statement = ReturnType<DatabaseSyncInstance['prepare']>;
type Value = string | number | Uint8Array | null;

/**
 * A file whose queries are answered at once, where a journal's are queued. Any write survives the
 * end of the process; one made `durably` also survives a power cut.
 */
export class SyncDatabase {
  readonly #file: OpenFile;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string, schema: Schema) {
    this.#file = openFile(path, (file) => file, { schema });
    this.#connection = this.#file.connection;
    this.#connection.exec('PRAGMA synchronous = NORMAL');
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
      return withWriteLock(connection, work);
    } finally {
      connection.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Resolves once neither the file nor its log keeps a copy of a deleted row. */
  async scrub(): Promise<void> {
    const { path, schema } = this.#file;
    // This connection waits for a lock by blocking, and may be closed at any time.
    const database = openFile(path, (file) => new Database(file), { schema });
    await removeLeftovers(database).finally(() => database.close());
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  #prepared(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
