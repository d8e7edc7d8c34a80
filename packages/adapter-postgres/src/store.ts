import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { clientConfig, Connections, ignore } from './connections.ts';
import { refusal, storageFailure } from './failures.ts';
import { Heartbeat } from './heartbeat.ts';
import { Listener } from './listener.ts';
import type { Settings } from './options.ts';
import { Reader } from './reader.ts';
import { prepareSchema } from './schema.ts';
import { Watchers } from './watchers.ts';
import { Writer } from './writer.ts';
import type { Operation, Result } from './writer.ts';

/** One for commits and one for heartbeats, so that neither waits behind a read. */
const WRITE_CONNECTIONS = 2;
const LISTEN_CONNECTIONS = 1;

/** The parts of an open journal, and their lifetime. */
export class Store {
  readonly holder = `${process.pid}.${randomUUID()}`;
  readonly reader: Reader;
  readonly watchers: Watchers;
  readonly heartbeat: Heartbeat;
  readonly #writer: Writer;
  readonly #listener: Listener;
  readonly #pools: readonly Connections[];
  readonly #inProgress = new Set<Promise<unknown>>();
  #closing: Promise<void> | undefined;

  private constructor(settings: Settings) {
    const schema = pg.escapeIdentifier(settings.schema);
    const maxReaders = settings.maxConnections - WRITE_CONNECTIONS - LISTEN_CONNECTIONS;
    const reads = new Connections(settings, maxReaders);
    const writes = new Connections(settings, WRITE_CONNECTIONS);
    this.#pools = [reads, writes];
    this.reader = new Reader(reads, schema);
    this.watchers = new Watchers(this.reader);
    this.heartbeat = new Heartbeat(writes, schema);
    this.#writer = new Writer(writes, schema);
    this.#listener = new Listener(settings, (notice) => this.watchers.hear(notice));
  }

  /** Fails at once if the database is away: at a start, the address is more likely wrong. */
  static async open(settings: Settings): Promise<Store> {
    const store = new Store(settings);
    let client: pg.Client | undefined;
    try {
      client = new pg.Client(clientConfig(settings)).on('error', ignore);
      await client.connect();
      await prepareSchema(client, settings);
      await store.#listener.adopt(client);
      return store;
    } catch (error) {
      await Promise.all([client?.end(), store.close()]);
      throw storageFailure(error);
    }
  }

  assertOpen(): void {
    if (!this.#closing) return;
    throw refusal('unavailable', 'journal_closed', 'The journal is closed; open it again.');
  }

  /** Does work that `close` waits for. */
  async use<Value>(work: () => Promise<Value>): Promise<Value> {
    this.assertOpen();
    const working = work();
    this.#inProgress.add(working);
    return working.finally(() => this.#inProgress.delete(working));
  }

  /** Writes, and tells this process's watchers without waiting for the server's notice. */
  async write(operation: Operation): Promise<Result> {
    const result = await this.#writer.write(operation);
    if (result.outcome === 'done' && operation.notice) this.watchers.hear(operation.notice);
    return result;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    for (const pool of this.#pools) pool.stopWaiting();
    await Promise.allSettled(this.#inProgress);
    this.heartbeat.stop();
    this.watchers.stop();
    const kept = [...this.heartbeat.kept];
    await Promise.allSettled(
      kept.map(([sessionId, { epoch }]) => this.write({ kind: 'abandon', sessionId, epoch })),
    );
    await Promise.all([this.#listener.close(), ...this.#pools.map((pool) => pool.close())]);
  }
}
