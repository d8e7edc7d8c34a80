import { statSync } from 'node:fs';
import type { BigIntStats } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { PortFailure } from '@tollgate/ports';
import { refusal, retrying } from '@tollgate/ports/internal';
import { isSameFile } from './descriptor.ts';
import {
  dispositionOfFailedCommit,
  isLocked,
  MAX_LOCK_WAIT_MS,
  Mendable,
  storageFailure,
} from './failures.ts';
import { assertKnownFormat } from './format.ts';
import type { OpenFile } from './format.ts';
import { statementOf } from './statement.ts';
import type { Statement } from './statement.ts';

/** SQLite waits for a lock by blocking the event loop, so it may do so only in short slices. */
const LOCK_SLICE_MS = 10;

const DELETIONS_PER_PAUSE = 16;

interface Write {
  /** Does the work, and returns what tells the caller once that is durable. */
  readonly perform: () => () => void;
  readonly reject: (failure: PortFailure) => void;
  readonly needsSync: boolean;
}

/** One connection, on which the writes of one turn of the event loop share a transaction. */
export class Database {
  readonly path: string;
  /** The file that was at the path when it was opened. */
  readonly identity: BigIntStats;
  readonly #file: OpenFile;
  readonly #connection: DatabaseSyncInstance;
  readonly #sql;
  readonly #queue: Write[] = [];
  readonly #underWay = new Set<Promise<unknown>>();
  #deletions = 0;
  #flushing = false;
  #syncsCommits = true;
  #closing: Promise<void> | undefined;

  constructor(file: OpenFile) {
    const { connection, path } = file;
    this.path = path;
    this.identity = statSync(path, { bigint: true });
    this.#file = file;
    this.#connection = connection;
    connection.exec(`PRAGMA busy_timeout = ${LOCK_SLICE_MS}`);
    this.#sql = {
      beginRead: this.prepare('BEGIN'),
      beginWrite: this.prepare('BEGIN IMMEDIATE'),
      commit: this.prepare('COMMIT'),
      format: this.prepare<[number]>('PRAGMA user_version'),
      emptyLog: this.prepare<[busy: number]>('PRAGMA wal_checkpoint(TRUNCATE)'),
    };
  }

  prepare<Row = never>(sql: string): Statement<Row> {
    return statementOf(this.#connection, sql);
  }

  /** In a write: runs statements that are needed only once. */
  execute(sql: string): void {
    this.#connection.exec(sql);
  }

  /** In a write: the same, for statements that change `sqlite_schema` itself. */
  editSchema(sql: string): void {
    this.#connection.enableDefensive(false);
    try {
      this.execute(`PRAGMA writable_schema = ON; ${sql}`);
    } finally {
      this.execute('PRAGMA writable_schema = RESET');
      this.#connection.enableDefensive(true);
    }
  }

  /** Nobody else would ever see what is written to a file whose place another has taken. */
  assertInPlace(): void {
    const present = statSync(this.path, { bigint: true, throwIfNoEntry: false });
    if (!present || isSameFile(this.identity, present)) return;
    const message = `The journal ${this.path} has been replaced by another file; open it again, or restart this process.`;
    throw refusal('unavailable', 'journal_closed', message);
  }

  assertOpen(): void {
    if (this.#closing) {
      throw refusal('unavailable', 'journal_closed', 'The journal is closed; open it again.');
    }
  }

  /** Runs one query. */
  read<Result>(query: () => Result): Promise<Result> {
    return this.#admit(() => this.#whenUnlocked(query));
  }

  /** Runs several queries against the state of one moment. */
  snapshot<Result>(queries: () => Result): Promise<Result> {
    return this.read(() => {
      this.#sql.beginRead.run();
      try {
        return queries();
      } finally {
        this.#rollBack();
      }
    });
  }

  /**
   * Resolves once the work is durable. It may run more than once, so it must change nothing but
   * the database; and it may throw a `PortFailure` only before its first change.
   */
  write<Result>(work: () => Result): Promise<Result> {
    return this.#admit(() => this.#enqueue(work));
  }

  /**
   * A write that is durable once any later one is, in any process. All append to one log, in order,
   * and a sync takes the whole file, whoever wrote it. A checkpoint syncs before the log is reused.
   * Until then only a crash of the machine can lose it, and that ends all who have seen it.
   */
  writeUnsynced<Result>(work: () => Result): Promise<Result> {
    return this.#admit(() => this.#enqueue(work, false));
  }

  /** A write that deletes. It resolves once the log, which holds earlier copies, is empty. */
  erase<Result>(work: () => Result): Promise<Result> {
    return this.#admit(async () => {
      const result = await this.#enqueue(work);
      try {
        await this.emptyLog();
      } catch (error) {
        throw storageFailure(error, this.path, 'committed');
      }
      return result;
    });
  }

  /**
   * Await it after deleting a session. One deletion after another leaves the write lock hardly ever
   * free, and SQLite keeps no queue for it. So some end with a pause in which every waiter tries again.
   */
  async giveWay(): Promise<void> {
    if (++this.#deletions % DELETIONS_PER_PAUSE === 0) await sleep(2 * LOCK_SLICE_MS);
  }

  /** Moves every commit into the file, and leaves no earlier copy of a page in the log. */
  emptyLog(): Promise<void> {
    return this.#whenUnlocked(() => this.#emptyLog());
  }

  /**
   * Runs work that changes the file's own bytes. With the log empty and the write lock held, nothing
   * else writes to the file. No connection then keeps a page that it read before.
   */
  changeFile(work: () => void): Promise<void> {
    const change = (): void => {
      if (statSync(`${this.path}-wal`).size > 0) throw new Error('database is locked');
      work();
      // Other connections drop their pages at any commit that writes one.
      const format = this.#file.schema.migrations.length;
      this.#connection.exec(`PRAGMA shrink_memory; PRAGMA user_version = ${format}`);
    };
    return this.#whenUnlocked(() => {
      this.#emptyLog();
      this.#transact(false, change);
    });
  }

  /** Refuses new work, lets what is under way finish, tries one last write, takes a last step and closes. */
  close(lastWrite?: () => void, lastStep?: () => Promise<void>): Promise<void> {
    this.#closing ??= (async () => {
      await Promise.allSettled(this.#underWay);
      if (lastWrite) await Promise.allSettled([this.#enqueue(lastWrite)]);
      await lastStep?.();
      this.#connection.close();
    })();
    return this.#closing;
  }

  async #admit<Result>(start: () => Promise<Result>): Promise<Result> {
    this.assertOpen();
    const work = start();
    this.#underWay.add(work);
    try {
      return await work;
    } catch (error) {
      throw storageFailure(error, this.path);
    } finally {
      this.#underWay.delete(work);
    }
  }

  #whenUnlocked<Result>(attempt: () => Result): Promise<Result> {
    return retrying(attempt, (error, { pausedMs }) => {
      // SQLite has itself waited a slice before each pause.
      if (!isLocked(error) || 2 * pausedMs >= MAX_LOCK_WAIT_MS) throw error;
      return LOCK_SLICE_MS;
    });
  }

  #enqueue<Result>(work: () => Result, needsSync = true): Promise<Result> {
    return new Promise((resolve, reject) => {
      const perform = (): (() => void) => {
        try {
          const result = work();
          return () => resolve(result);
        } catch (error) {
          if (error instanceof PortFailure) return () => reject(error);
          throw error;
        }
      };
      this.#queue.push({ perform, reject, needsSync });
      if (!this.#flushing) void this.#flush();
    });
  }

  async #flush(): Promise<void> {
    this.#flushing = true;
    await nextTurn();
    while (this.#queue.length > 0) await this.#commit(this.#queue.splice(0));
    this.#flushing = false;
  }

  async #commit(writes: readonly Write[], mends: readonly (() => void)[] = []): Promise<void> {
    try {
      const [mend] = mends;
      if (mend) await this.#whenUnlocked(() => this.#transact(true, mend));
      const needsSync = writes.some((write) => write.needsSync);
      const performAll = (): (() => void)[] => writes.map((write) => write.perform());
      const settlements = await this.#whenUnlocked(() => this.#transact(needsSync, performAll));
      for (const settle of settlements) settle();
    } catch (error) {
      if (error instanceof Mendable && !mends.includes(error.mend))
        return this.#commit(writes, [error.mend, ...mends]);
      const failure = storageFailure(error, this.path);
      if (writes.length > 1 && failure.commit === 'not_committed' && !isLocked(error)) {
        // One write may be to blame. Finding it this way spares every other commit a savepoint.
        for (const write of writes) await this.#commit([write]);
      } else {
        for (const write of writes) write.reject(failure);
      }
    }
  }

  #transact<Result>(needsSync: boolean, work: () => Result): Result {
    this.#syncCommits(needsSync);
    this.#sql.beginWrite.run();
    try {
      // A newer version may have migrated the file since this one opened it.
      assertKnownFormat(this.#file, this.#sql.format.get()?.[0] ?? 0);
      const result = work();
      try {
        this.#sql.commit.run();
      } catch (error) {
        throw storageFailure(error, this.path, dispositionOfFailedCommit(error));
      }
      return result;
    } finally {
      this.#rollBack();
    }
  }

  #emptyLog(): void {
    // This pragma reports a lock in its result, where other statements throw.
    if (this.#sql.emptyLog.get()?.[0] !== 0) throw new Error('database is locked');
  }

  #syncCommits(isWanted: boolean): void {
    if (isWanted === this.#syncsCommits) return;
    // This pragma acts when it is compiled, so it cannot be a prepared statement.
    this.#connection.exec(`PRAGMA synchronous = ${isWanted ? 'FULL' : 'NORMAL'}`);
    this.#syncsCommits = isWanted;
  }

  #rollBack(): void {
    if (this.#connection.isTransaction) this.#connection.exec('ROLLBACK');
  }
}
