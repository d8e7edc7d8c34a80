import type { Store } from '../store/store.ts';
import type { Principals } from './principals.ts';

const REVOKED_BY = 'token_changed';

/** A token is changed because it may have leaked, so the leases that it bought end with it. */
export function endLeasesOfChangedTokens(principals: Principals, store: Store): void {
  const { database, delegations, audit } = store;
  database.durably(() => {
    for (const [caller, digest] of principals.callerDigests()) {
      if (!delegations.changesToken(caller, digest)) continue;
      for (const { leaseId, workload, executionId } of delegations.list({ caller })) {
        delegations.revoke(leaseId, REVOKED_BY);
        const actor = { workload, caller, executionId, leaseId };
        audit.append({
          action: 'revoke',
          outcome: 'allowed',
          ...actor,
          detail: { reason: REVOKED_BY },
        });
      }
    }
  });
}
