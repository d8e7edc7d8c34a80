import { randomBytes } from 'node:crypto';
import { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import type { JsonObject } from '@tollgate/types';
import { AuditLog } from './audit.ts';
import { Conversations } from './conversations.ts';
import { Delegations } from './delegations.ts';
import type { Delegation } from './delegations.ts';
import { Replies } from './replies.ts';
import { Reports } from './reports.ts';
import { GATEWAY } from './schema.ts';

/** All that the gateway keeps. */
export class Store {
  readonly database: SyncDatabase;
  readonly delegations: Delegations;
  readonly replies: Replies;
  readonly conversations: Conversations;
  readonly reports: Reports;
  readonly audit: AuditLog;

  constructor(path: string, now: () => number) {
    this.database = new SyncDatabase(path, GATEWAY);
    this.delegations = new Delegations(this.database, now);
    this.replies = new Replies(this.database, now);
    this.conversations = new Conversations(this.database, now);
    this.reports = new Reports(this.database);
    this.audit = new AuditLog(this.database, now);
  }

  /** The key of the access tokens. It is made once, so that they outlive a restart. */
  signingKey(): Uint8Array {
    const { database } = this;
    return database.durably(() => {
      const [stored] = database.rows<{ secret: Uint8Array }>('SELECT secret FROM signing_key');
      const secret = stored?.secret ?? randomBytes(32);
      if (!stored) database.change('INSERT INTO signing_key VALUES (?)', secret);
      return secret;
    });
  }

  /** Ends a lease with no request, and audits that. Call it in a transaction. */
  revoke(delegation: Delegation, by: string, detail: JsonObject): void {
    const { workload, caller, executionId, leaseId } = delegation;
    const actor = { workload, caller, executionId, leaseId };
    if (this.delegations.revoke(leaseId, by))
      this.audit.append({ action: 'revoke', outcome: 'allowed', ...actor, detail });
  }

  /** A token is changed because it may have leaked, so the leases that it bought end with it. */
  endLeasesOfChangedTokens(digests: readonly [caller: string, digest: string][]): void {
    const reason = 'token_changed';
    this.database.durably(() => {
      for (const [caller, digest] of digests) {
        if (!this.delegations.changesToken(caller, digest)) continue;
        for (const lease of this.delegations.list({ caller }))
          this.revoke(lease, reason, { reason });
      }
    });
  }
}
