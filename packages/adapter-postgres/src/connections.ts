import '@tollgate/types/internal/bundled-require';
import { retrying } from '@tollgate/ports/internal';
import pg from 'pg';
import { dispositionOf, failure, storageFailure } from './failures.ts';
import type { Settings } from './options.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const QUERY_TIMEOUT_MS = 30_000;
const LENGTHY_TIMEOUT_MS = 3_600_000;
const RETRY_MS = 200;

/** What all of a journal's connections have in common. */
export function clientConfig({ url }: Settings): pg.ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'tollgate',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    keepAlive: true,
  };
}

/** A statement that goes through every session, and so may take longer than others are given. */
export const lengthy = (text: string): pg.QueryConfig & { query_timeout: number } => ({
  text,
  query_timeout: LENGTHY_TIMEOUT_MS,
});

/** A connection's error also fails its query, if it has one, and that is where it is handled. */
export const ignore = (): void => undefined;

/** The server's function that warns of a commit which no standby has confirmed, in any language. */
const STANDBY_WAIT_ROUTINE = 'SyncRepWaitForLSN';

/**
 * A pool that runs single statements. No transaction spans two of them, so a process that freezes
 * or loses its network holds no lock that another waits for.
 */
export class Connections {
  readonly #pool: pg.Pool;
  readonly #maxOutageMs: number;
  #isPatient = true;

  constructor(settings: Settings, config: pg.PoolConfig) {
    this.#maxOutageMs = settings.maxOutageMs;
    this.#pool = new pg.Pool({
      ...clientConfig(settings),
      ...config,
      allowExitOnIdle: true,
    });
    this.#pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  }

  /** Runs a statement that changes nothing, and again if the database was away. */
  read<Row extends object>(text: string, values: unknown[]): Promise<Row[]> {
    return this.#outlasting(async () => (await this.#pool.query<Row>(text, values)).rows);
  }

  /** Waits out an outage for a connection, but never sends the statement twice. */
  async write<Row extends object>(
    statement: string | pg.QueryConfig,
    values: unknown[],
  ): Promise<Row[]> {
    const client = await this.#outlasting(() => this.#pool.connect());
    const routines: (string | undefined)[] = [];
    const hear = ({ routine }: { routine?: string }): unknown => routines.push(routine);
    client.on('notice', hear);
    try {
      const { rows } = await client.query<Row>(statement, values);
      // Postgres reports success, although a failover would lose the commit.
      if (routines.includes(STANDBY_WAIT_ROUTINE))
        throw failure('journal_unavailable', 'the wait for its standby was cancelled', 'unknown');
      client.off('notice', hear);
      client.release();
      return rows;
    } catch (error) {
      client.release(true);
      throw storageFailure(error, dispositionOf(error));
    }
  }

  /** From now on, a call that finds the database away fails at once. */
  stopWaiting(): void {
    this.#isPatient = false;
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #outlasting<Value>(attempt: () => Promise<Value>): Promise<Value> {
    const deadline = performance.now() + this.#maxOutageMs;
    return retrying(attempt, (error) => {
      const failed = storageFailure(error);
      const isOutage = failed.code === 'journal_unavailable';
      if (!isOutage || !this.#isPatient || performance.now() >= deadline) throw failed;
      return RETRY_MS;
    });
  }
}
