import { existsSync } from 'node:fs';
import { TollgateError } from '@tollgate/types';
import { databaseFileOf, loadConfiguration } from './configuration/load.ts';
import type { GatewayLocation } from './configuration/load.ts';
import type { AuditEntry, AuditQuery } from './store/audit.ts';
import type { Delegation, DelegationQuery } from './store/delegations.ts';
import type { Report } from './store/reports.ts';
import { Store } from './store/store.ts';

/** An operator's view of a gateway. It needs the gateway's files, and no secret or running service. */
export interface GatewayRecords {
  /** Newest first. */
  delegations(query?: DelegationQuery): Delegation[];
  /** One delegation, with its execution's trace and context audit. */
  show(leaseId: string): Delegation & { readonly reports: readonly Report[] };
  /** Ends a delegation for good. Its next call fails, and one in progress is stopped. */
  revoke(leaseId: string, options: { readonly by: string }): Delegation;
  /** Oldest first. */
  audit(query?: AuditQuery): AuditEntry[];
  close(): void;
}

const tidy = (leaseId: string): string => leaseId.trim().toLowerCase();

/** Opens the records of the gateway that a file describes. */
export async function openGatewayRecords(location: GatewayLocation = {}): Promise<GatewayRecords> {
  const path = databaseFileOf(await loadConfiguration(location));
  if (!existsSync(path)) {
    const message = `There is no ${path}; start the gateway first, or check dataDir.`;
    throw new TollgateError('gateway_database_missing', message);
  }
  const store = new Store(path, Date.now);
  const { database, delegations, reports, audit } = store;

  function find(leaseId: string): Delegation {
    const delegation = delegations.find(tidy(leaseId));
    if (delegation) return delegation;
    throw new TollgateError('delegation_not_found', 'No delegation has this lease id.');
  }

  return {
    delegations: (query = {}) => delegations.list(query),
    show(leaseId) {
      const delegation = find(leaseId);
      return { ...delegation, reports: reports.of(delegation.leaseId) };
    },
    revoke: (given, { by }) =>
      database.durably(() => {
        store.revoke(find(given), `operator:${by}`, { operator: by });
        return find(given);
      }),
    audit({ leaseId: given, ...page } = {}) {
      const leaseId = given === undefined ? undefined : tidy(given);
      // Its entries can be kept for longer than a lease.
      if (leaseId !== undefined && audit.read({ leaseId, limit: 1 }).length === 0) find(leaseId);
      return audit.read({ ...page, leaseId });
    },
    close: () => database.close(),
  };
}
