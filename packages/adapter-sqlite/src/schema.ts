import { refusal } from '@tollgate/ports/internal';
import { ENTRY_TABLES } from './entries.ts';
import { notAJournal, storageFailure } from './failures.ts';
import type { Schema } from './format.ts';
import { MARK_ALL } from './marks.ts';
import { OUTBOX_TABLES } from './outbox-tables.ts';

export const MARK_TABLE = `
  CREATE TABLE index_marks (
    session_id TEXT PRIMARY KEY,
    ticket TEXT NOT NULL,
    changes INTEGER NOT NULL
  ) WITHOUT ROWID;`;

const MIGRATIONS = [
  `CREATE TABLE events (
    session_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    body TEXT NOT NULL,
    hash TEXT NOT NULL,
    key_id TEXT,
    signature TEXT,
    time INTEGER NOT NULL,
    PRIMARY KEY (session_id, sequence)
  );
  CREATE TABLE inbox (
    session_id TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    body TEXT NOT NULL,
    key_id TEXT NOT NULL,
    signature TEXT NOT NULL,
    PRIMARY KEY (session_id, sequence)
  );
  CREATE TABLE sessions (
    session_id TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    inbox_read INTEGER NOT NULL,
    due INTEGER NOT NULL,
    sequence INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX sessions_by_status ON sessions (status);
  CREATE INDEX sessions_due ON sessions (session_id) WHERE due;
  CREATE TABLE claims (
    -- Never reused, so epochs keep growing although a deleted session leaves no row behind.
    epoch INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL UNIQUE,
    holder TEXT NOT NULL,
    brief INTEGER NOT NULL,
    renewed_at INTEGER NOT NULL
  );
  CREATE TABLE blobs (
    session_id TEXT NOT NULL,
    key TEXT NOT NULL,
    padding BLOB NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (session_id, key)
  );`,
  `ALTER TABLE sessions ADD COLUMN due_at REAL;
  CREATE INDEX sessions_by_due_time ON sessions (due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE call_keys (
    key TEXT PRIMARY KEY,
    -- Null once the session has been deleted: the key is then spent.
    session_id TEXT
  ) WITHOUT ROWID;
  CREATE INDEX call_keys_by_session ON call_keys (session_id) WHERE session_id IS NOT NULL;
  CREATE TABLE totals_secret AS SELECT randomblob(32) AS secret;
  CREATE TABLE totals (
    total_id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    rule TEXT NOT NULL,
    since INTEGER NOT NULL,
    -- That of its charges after since. Like all amounts, it is in billionths.
    sum TEXT NOT NULL,
    -- None of its charges is later.
    latest_at INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX totals_by_rule ON totals (tenant, rule);
  CREATE TABLE charges (
    serial INTEGER PRIMARY KEY,
    idempotency_key TEXT NOT NULL,
    rule TEXT NOT NULL,
    total_id TEXT NOT NULL,
    amount TEXT NOT NULL,
    max TEXT NOT NULL,
    at INTEGER NOT NULL,
    until INTEGER,
    while_running INTEGER NOT NULL,
    -- The ids of attempts, as a JSON array.
    holders TEXT NOT NULL,
    session_id TEXT,
    UNIQUE (idempotency_key, rule)
  );
  CREATE INDEX charges_by_total ON charges (total_id, at);
  CREATE INDEX charges_by_end ON charges (until) WHERE until IS NOT NULL;
  CREATE INDEX charges_by_session ON charges (session_id) WHERE session_id IS NOT NULL;
  ${MARK_TABLE}
  ${MARK_ALL};
  ${ENTRY_TABLES}
  ${OUTBOX_TABLES}
  CREATE TABLE log (
    revision INTEGER NOT NULL,
    size INTEGER NOT NULL,
    checkpoint TEXT,
    -- These three are JSON.
    edge TEXT NOT NULL,
    hold TEXT,
    ended_origins TEXT NOT NULL
  );
  INSERT INTO log VALUES (0, 0, NULL, '[]', NULL, '[]');
  CREATE TABLE log_leaves (
    position INTEGER PRIMARY KEY,
    body TEXT NOT NULL,
    -- Both are null once the session has been deleted.
    session_id TEXT,
    call_id TEXT
  );
  CREATE INDEX log_leaves_by_call ON log_leaves (session_id, call_id) WHERE session_id IS NOT NULL;
  CREATE TABLE log_nodes (
    level INTEGER NOT NULL,
    position INTEGER NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (level, position)
  ) WITHOUT ROWID;`,
];

/** A journal's file. */
export const JOURNAL: Schema = {
  // "TOLL"
  applicationId: 0x544f4c4c,
  migrations: MIGRATIONS,
  foreign: notAJournal,
  tooNew: (path, format) =>
    refusal(
      'invalid',
      'journal_format_unsupported',
      `The journal ${path} has format ${format}, but this version reads up to format ${MIGRATIONS.length}; upgrade Tollgate.`,
    ),
  unusable: storageFailure,
};
