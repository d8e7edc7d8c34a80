import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { postgresJournal } from '@tollgate/adapter-postgres';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { query, startPostgres } from '@tollgate/cluster';
import { ed25519Signer } from '@tollgate/ports';
import type { Journal } from '@tollgate/ports';

/** A journal, and a way into its tables. */
export interface Store {
  readonly journal: Journal;
  /**
   * Copies its one charge back in time, a step apart, until it has so many: onto the same total, or
   * each onto its own. Making a million by calls would take an hour.
   */
  seed(count: number, stepMs: number, isSpread: boolean): Promise<void>;
  count(table: 'charges' | 'totals'): Promise<number>;
}

/** Makes stores of one kind. */
export interface Stores {
  /** What `clockMs` counts. */
  readonly measure: string;
  clockMs(): number;
  open(): Promise<Store>;
  remove(): Promise<void>;
}

/** The columns of `charges` that both kinds have, and their values in copy number `back`. */
const copying = (randomHex: string, stepMs: number, isSpread: boolean): string =>
  `(idempotency_key, rule, total_id, amount, max, at, until, while_running, holders, session_id)
   SELECT substr(${randomHex}, 33), rule, ${isSpread ? randomHex : 'total_id'}, amount, max,
     at - back * ${stepMs}, until - back * ${stepMs}, while_running, holders, substr(${randomHex}, 33)`;

/** Each total's row, from its charges and the row of the first. */
const recounted = (prefix: string, more = ''): string =>
  `SELECT charge.total_id, tenant, charge.rule, since,
     sum(CASE WHEN at > since THEN CAST(amount AS bigint) ELSE 0 END), max(at) ${more}
   FROM ${prefix}charges AS charge, (SELECT tenant, since FROM ${prefix}totals LIMIT 1) AS first
   GROUP BY 1, 2, 3, 4`;

export function sqliteStores(): Stores {
  const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
  return {
    measure: 'of CPU',
    clockMs() {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000;
    },
    async open() {
      const path = join(mkdtempSync(join(scratch, 'db-')), 'journal.db');
      function directly<Value>(
        work: (database: InstanceType<typeof DatabaseSync>) => Value,
      ): Value {
        const database = new DatabaseSync(path);
        try {
          return work(database);
        } finally {
          database.close();
        }
      }
      return {
        journal: sqliteJournal(path),
        seed: async (count, stepMs, isSpread) =>
          directly((database) =>
            database.exec(`PRAGMA cache_size = -1500000; PRAGMA temp_store = MEMORY; BEGIN;
              WITH RECURSIVE steps (back) AS (
                SELECT ${count - 1} UNION ALL SELECT back - 1 FROM steps WHERE back > 1
              )
              INSERT INTO charges ${copying('lower(hex(randomblob(32)))', stepMs, isSpread)}
              FROM steps, charges;
              REPLACE INTO totals ${recounted('')};
              COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`),
          ),
        count: async (table) =>
          directly((database) => {
            const row = database.prepare(`SELECT count(*) AS count FROM ${table}`).get() as unknown;
            return (row as { count: number }).count;
          }),
      };
    },
    remove: async () => rmSync(scratch, { recursive: true }),
  };
}

export async function postgresStores(): Promise<Stores> {
  const server = await startPostgres();
  const url = server.address;
  const { privateKey } = generateKeyPairSync('ed25519');
  const signer = ed25519Signer(privateKey.export({ type: 'pkcs8', format: 'pem' }).toString());
  const randomHex = "encode(sha256(uuid_send(gen_random_uuid())), 'hex')";
  let opened = 0;
  return {
    // Much of the work is the server's.
    measure: 'in all',
    clockMs: () => performance.now(),
    async open() {
      const schema = `bench_${++opened}`;
      return {
        journal: await postgresJournal({ url, schema, signer }),
        async seed(count, stepMs, isSpread) {
          await query(
            url,
            `SET work_mem = '512MB';
             INSERT INTO ${schema}.charges ${copying(randomHex, stepMs, isSpread)}
             FROM generate_series(${count - 1}, 1, -1) AS back, ${schema}.charges;
             INSERT INTO ${schema}.totals ${recounted(`${schema}.`, ', count(*)')}
             ON CONFLICT (total_id) DO UPDATE SET sum = excluded.sum, charges = excluded.charges`,
          );
          await query(url, `VACUUM ANALYZE ${schema}.charges, ${schema}.totals`);
          await query(url, 'CHECKPOINT');
        },
        async count(table) {
          const [row] = await query<{ count: string }>(
            url,
            `SELECT count(*) FROM ${schema}.${table}`,
          );
          return Number(row?.count);
        },
      };
    },
    remove: () => server.remove(),
  };
}
