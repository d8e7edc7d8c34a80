import type { DatabaseSyncInstance } from '@photostructure/sqlite';

type Value = string | number | Uint8Array | null;

/** A prepared statement. Its rows are tuples, which the driver builds faster than objects. */
export interface Statement<Row> {
  run(...values: Value[]): { readonly changes: number };
  get(...values: Value[]): Row | undefined;
  all(...values: Value[]): Row[];
  iterate(...values: Value[]): Iterable<Row>;
}

export function statementOf<Row>(connection: DatabaseSyncInstance, sql: string): Statement<Row> {
  const statement = connection.prepare(sql);
  statement.setReturnArrays(true);
  return {
    run(...values) {
      // The driver also reads the connection's last row id, and the index's are too large for a number.
      statement.setReadBigInts(true);
      try {
        const { changes } = statement.run(...values) as { changes: number | bigint };
        return { changes: Number(changes) };
      } finally {
        statement.setReadBigInts(false);
      }
    },
    get: (...values) => statement.get(...values) as Row | undefined,
    all: (...values) => statement.all(...values) as Row[],
    iterate: (...values) => statement.iterate(...values) as Iterable<Row>,
  };
}
