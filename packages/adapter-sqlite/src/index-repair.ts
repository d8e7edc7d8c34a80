// The index and the outbox are derived, so their damaged tables are simply replaced with empty ones.
import type { Database } from './database.ts';
import { ENTRY_TABLES } from './entries.ts';
import { abandonTables } from './orphans.ts';
import { OUTBOX_TABLES } from './outbox-tables.ts';
import { MARK_TABLE } from './schema.ts';
import { HAS_HAD_RECORDS } from './sessions.ts';

/** In a write. It looks at as few records as it can, since those may be damaged too. */
export function markAll(database: Database): void {
  database.execute(
    `REPLACE INTO index_marks
     SELECT session_id, hex(randomblob(8)), 1 FROM sessions WHERE ${HAS_HAD_RECORDS}`,
  );
}

/** Each runs in a write, and leaves every session marked. */
export interface IndexRepair {
  /** The entries stay, so lists are whole throughout. */
  readonly marks: () => void;
  readonly all: () => void;
  /** Subscriptions are lost until their processes renew them, and undelivered messages for good. */
  readonly outbox: () => void;
}

export function indexRepairOf(database: Database): IndexRepair {
  const replace = (names: string, tables: string) => (): void => {
    abandonTables(database, names);
    database.execute(tables);
    markAll(database);
  };
  return {
    marks: replace('index_marks', MARK_TABLE),
    all: replace('index_*', MARK_TABLE + ENTRY_TABLES),
    outbox: replace('outbox*', OUTBOX_TABLES),
  };
}
