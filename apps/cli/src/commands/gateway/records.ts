import { openGatewayRecords } from '@tollgate/gateway';
import type { AuditEntry, Delegation, DelegationQuery, GatewayRecords } from '@tollgate/gateway';
import { personOf, report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { timeText } from '../../views/receipt.ts';

const NONE = 'There are none.';

async function inRecords<Found>(
  { io, flags }: Context,
  find: (records: GatewayRecords) => Found,
): Promise<Found> {
  const records = await openGatewayRecords({ config: flags.config, cwd: io.cwd() });
  try {
    return find(records);
  } finally {
    records.close();
  }
}

function delegationLines(delegation: Delegation): Line[] {
  const { leaseId, status, caller, workload, executionId, expiresAtSeconds, revokedBy } =
    delegation;
  const end = revokedBy === null ? `(${timeText(expiresAtSeconds * 1000)})` : `by ${revokedBy}`;
  return [
    `${leaseId}  ${status} ${end}  ${caller} through ${workload}, execution ${executionId}`,
    [dim(`  ${Object.values(delegation.grants).flat().join(' ')}`)],
  ];
}

function auditLine(entry: AuditEntry): Line {
  const { sequence, time, action, outcome, caller = '?', workload = '?', leaseId, detail } = entry;
  const said = `${sequence}  ${timeText(time)}  ${caller} through ${workload}  ${action} ${outcome}`;
  return [said, dim(`  ${[leaseId, JSON.stringify(detail)].filter(Boolean).join(' ')}`)];
}

export const delegations: Handler<DelegationQuery> = async (context) => {
  const found = await inRecords(context, (records) => records.delegations(context.flags));
  return report(context, found, found.flatMap(delegationLines), NONE);
};

export const show: Handler = async (context, leaseId) => {
  const found = await inRecords(context, (records) => records.show(leaseId));
  const reports = found.reports.map(({ kind, content }) => `${kind} ${JSON.stringify(content)}`);
  return report(context, found, [...delegationLines(found), ...reports]);
};

export const revoke: Handler = async (context, leaseId) => {
  const by = personOf(context);
  const revoked = await inRecords(context, (records) => records.revoke(leaseId, { by }));
  return report(context, revoked, delegationLines(revoked));
};

export const audit: Handler<{ readonly limit?: number; readonly from?: number }> = async (
  context,
  leaseId?: string,
) => {
  const { limit, from } = context.flags;
  const query = { leaseId, limit, after: from === undefined ? undefined : from - 1 };
  const entries = await inRecords(context, (records) => records.audit(query));
  return report(context, entries, entries.map(auditLine), NONE);
};
