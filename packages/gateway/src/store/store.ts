import { randomBytes } from 'node:crypto';
import { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import { AuditLog } from './audit.ts';
import { Conversations } from './conversations.ts';
import { Delegations } from './delegations.ts';
import { Replies } from './replies.ts';
import { Reports } from './reports.ts';
import { GATEWAY } from './schema.ts';

/** All that the gateway keeps. */
export interface Store {
  readonly database: SyncDatabase;
  readonly delegations: Delegations;
  readonly replies: Replies;
  readonly conversations: Conversations;
  readonly reports: Reports;
  readonly audit: AuditLog;
}

export function openStore(path: string, now: () => number): Store {
  const database = new SyncDatabase(path, GATEWAY);
  return {
    database,
    delegations: new Delegations(database, now),
    replies: new Replies(database, now),
    conversations: new Conversations(database),
    reports: new Reports(database),
    audit: new AuditLog(database, now),
  };
}

/** The key of the access tokens. It is made once, so that they outlive a restart. */
export function signingKeyOf({ database }: Store): Uint8Array {
  return database.durably(() => {
    const [stored] = database.rows<{ secret: Uint8Array }>('SELECT secret FROM signing_key');
    const secret = stored?.secret ?? randomBytes(32);
    if (!stored) database.change('INSERT INTO signing_key VALUES (?)', secret);
    return secret;
  });
}
