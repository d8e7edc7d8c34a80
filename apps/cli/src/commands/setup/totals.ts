import { correctTotal, listTotals } from '@tollgate/host/internal';
import type { WhichTotals } from '@tollgate/host/internal';
import type { LimitTotal } from '@tollgate/types';
import { spanText, totalName } from '@tollgate/types/internal';
import { personOf, report } from '../../context.ts';
import type { Handler } from '../../context.ts';
import { dim, green, yellow } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { timeText } from '../../views/receipt.ts';

interface CorrectFlags extends WhichTotals {
  readonly id?: string;
  readonly total: number;
  readonly reason: string;
}

function totalLine(one: LimitTotal): Line {
  const { total, max, freesAt } = one;
  const used = `${total}${max === undefined ? '' : ` of ${max}`} ${spanText(one)}`;
  return [
    `${totalName(one)}: `,
    max !== undefined && total >= max ? yellow(used) : used,
    freesAt === undefined ? '' : dim(`, frees from ${timeText(freesAt)}`),
    one.isKeyLost ? dim(` (id ${one.id})`) : '',
  ];
}

export const limits: Handler<WhichTotals> = async (context) => {
  const { tenant, rule, key } = context.flags;
  const totals = await listTotals(context.options, { tenant, rule, key });
  const none = key === undefined ? 'No limit has a charge now.' : 'No such limit has a `per`.';
  const byName = totals.toSorted((one, other) => totalName(one).localeCompare(totalName(other)));
  return report(context, byName, byName.map(totalLine), none);
};

export const correct: Handler<CorrectFlags> = async (context, rule) => {
  const { tenant, key, id, total, reason } = context.flags;
  const correction = { tenant, rule, key, id, total, reason, by: personOf(context) };
  const corrected = await correctTotal(context.options, correction);
  return report(context, corrected, [
    totalLine(corrected),
    [green('✓ '), `Recorded in the session ${corrected.sessionId}.`],
  ]);
};
