import type { Schema } from '@tollgate/adapter-sqlite/internal';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';

const MIGRATIONS: readonly string[] = [
  `CREATE TABLE signing_key (secret BLOB NOT NULL) STRICT;

   CREATE TABLE delegations (
     id TEXT PRIMARY KEY,
     workload TEXT NOT NULL,
     execution_id TEXT NOT NULL,
     caller TEXT NOT NULL,
     grants TEXT NOT NULL,
     revision INTEGER NOT NULL,
     created_at INTEGER NOT NULL,
     expires_at_seconds INTEGER NOT NULL,
     revoked_by TEXT,
     UNIQUE (workload, execution_id)
   ) STRICT;

   -- A null reply is that of work which has begun, and is not known to have ended.
   CREATE TABLE replies (
     scope TEXT NOT NULL,
     key TEXT NOT NULL,
     fingerprint TEXT NOT NULL,
     reply TEXT,
     stored_at INTEGER NOT NULL,
     PRIMARY KEY (scope, key)
   ) STRICT;
   CREATE INDEX replies_by_age ON replies (stored_at);

   CREATE TABLE batches (
     conversation_id TEXT NOT NULL,
     key TEXT NOT NULL,
     PRIMARY KEY (conversation_id, key)
   ) STRICT, WITHOUT ROWID;
   CREATE TABLE messages (
     sequence INTEGER PRIMARY KEY,
     conversation_id TEXT NOT NULL,
     message TEXT NOT NULL
   ) STRICT;
   CREATE INDEX messages_by_conversation ON messages (conversation_id);

   CREATE TABLE reports (
     sequence INTEGER PRIMARY KEY,
     lease_id TEXT NOT NULL,
     kind TEXT NOT NULL,
     content TEXT NOT NULL
   ) STRICT;
   CREATE INDEX reports_by_lease ON reports (lease_id);

   CREATE TABLE audit (
     sequence INTEGER PRIMARY KEY,
     lease_id TEXT,
     entry TEXT NOT NULL
   ) STRICT;
   CREATE INDEX audit_by_lease ON audit (lease_id);`,

  `CREATE TABLE caller_tokens (caller TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT;

   CREATE TABLE conversations (id TEXT PRIMARY KEY, appended_at INTEGER NOT NULL) STRICT;
   -- The audit log has each append, so it knows the age of the conversations that are there.
   INSERT INTO conversations
     SELECT entry ->> '$.detail.conversationId', max(entry ->> 'time') FROM audit
     WHERE entry ->> 'action' = 'appendMessages' AND entry ->> 'outcome' = 'allowed' GROUP BY 1;
   INSERT OR IGNORE INTO conversations SELECT conversation_id, unixepoch() * 1000 FROM batches;

   CREATE INDEX conversations_by_age ON conversations (appended_at);
   CREATE INDEX delegations_by_expiry ON delegations (expires_at_seconds);
   CREATE INDEX audit_by_age ON audit (entry ->> 'time');`,
];

/** The gateway's SQLite file, which an operator's commands open beside the service. */
export const GATEWAY: Schema = {
  // "TGGW"
  applicationId: 0x54474757,
  migrations: MIGRATIONS,
  foreign(path) {
    const message = `${path} is not a gateway's database; choose another dataDir.`;
    return new TollgateError('gateway_database_foreign', message);
  },
  tooNew(path, format) {
    const message = `${path} has format ${format}, and this gateway reads up to format ${MIGRATIONS.length}; upgrade Tollgate.`;
    return new TollgateError('gateway_format_newer', message);
  },
  unusable(cause, path) {
    if (cause instanceof TollgateError) return cause;
    const message = `${path} cannot be opened (${messageOf(cause)}); check dataDir.`;
    return new TollgateError('gateway_database_unusable', message, { cause });
  },
};
