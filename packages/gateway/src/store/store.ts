import { AuditLog } from './audit.ts';
import { Conversations } from './conversations.ts';
import { Database } from './database.ts';
import { Delegations } from './delegations.ts';
import { Replies } from './replies.ts';
import { Reports } from './reports.ts';

/** All that the gateway keeps. */
export interface Store {
  readonly database: Database;
  readonly delegations: Delegations;
  readonly replies: Replies;
  readonly conversations: Conversations;
  readonly reports: Reports;
  readonly audit: AuditLog;
}

export function openStore(path: string, now: () => number): Store {
  const database = Database.open(path);
  return {
    database,
    delegations: new Delegations(database, now),
    replies: new Replies(database, now),
    conversations: new Conversations(database),
    reports: new Reports(database),
    audit: new AuditLog(database, now),
  };
}
