import { openGatewayRecords } from '@tollgate/gateway';
import type { AuditEntry, Delegation, DelegationQuery, GatewayRecords } from '@tollgate/gateway';
import { personOf } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { timeText } from '../../views/receipt.ts';

/** Prints what is found in the gateway's records, as JSON or else as lines. */
async function print<Found>(
  { io, output, flags }: Context,
  find: (records: GatewayRecords) => Found,
  linesOf: (found: Found) => Line[],
): Promise<ExitCode> {
  const records = await openGatewayRecords({ config: flags.config, cwd: io.cwd() });
  try {
    const found = find(records);
    const lines = flags.json ? undefined : linesOf(found);
    if (!lines) output.json(found);
    else if (lines.length === 0) output.note(['There are none.']);
    else output.data(lines);
    return EXIT.completed;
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

export const delegations: Handler<DelegationQuery> = (context) =>
  print(
    context,
    (records) => records.delegations(context.flags),
    (found) => found.flatMap(delegationLines),
  );

export const show: Handler = (context, leaseId) =>
  print(
    context,
    (records) => records.show(leaseId),
    (found) => [
      ...delegationLines(found),
      ...found.reports.map(({ kind, content }) => `${kind} ${JSON.stringify(content)}`),
    ],
  );

export const revoke: Handler = (context, leaseId) =>
  print(context, (records) => records.revoke(leaseId, { by: personOf(context) }), delegationLines);

export const audit: Handler<{ readonly limit?: number; readonly from?: number }> = (
  context,
  leaseId?: string,
) => {
  const { limit, from } = context.flags;
  const query = { leaseId, limit, after: from === undefined ? undefined : from - 1 };
  return print(
    context,
    (records) => records.audit(query),
    (entries) => entries.map(auditLine),
  );
};
