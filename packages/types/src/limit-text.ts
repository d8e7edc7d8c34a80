// The words for limits, the same for a model, a terminal and the console.
// It is an entry point for the console's page, which can load nothing that needs Node.
import { amountOf, billionthsOf } from './amounts.ts';
import type { EventOf } from './events.ts';
import type { LimitReading } from './limits.ts';
import type { DecisionReceipt } from './shapes/receipt.ts';

const MAX_KEY_CHARACTERS = 200;

/** Keys are JSON, so that the text "7" is told from the number. */
export function totalName({ rule, key }: Pick<LimitReading, 'rule' | 'key'>): string {
  if (key === undefined) return JSON.stringify(rule);
  const whole = JSON.stringify(key);
  const start = whole.slice(0, MAX_KEY_CHARACTERS - 1).replace(/\p{Cs}$/u, '');
  return `${JSON.stringify(rule)} for ${whole.length > MAX_KEY_CHARACTERS ? `${start}…` : whole}`;
}

export function spanText({
  within,
  timeZone = 'UTC',
}: Pick<LimitReading, 'within' | 'timeZone'>): string {
  if (within === undefined) return 'in all';
  if (within === 'running') return 'at a time';
  return within === 'day' || within === 'month' ? `a ${within} (${timeZone})` : `in ${within}`;
}

/** One sentence on how a call stands to a limit. The excess is worked out from `total`. */
export function limitText(reading: Omit<LimitReading, 'totalId' | 'decision'>): string {
  const { amount, total, max } = reading;
  const over = billionthsOf(total) + billionthsOf(amount) - billionthsOf(max);
  const excess = amount > 0 && over > 0 ? `${amountOf(over)} over` : 'within it';
  const limit = `The limit ${totalName(reading)} is ${max} ${spanText(reading)}`;
  return `${limit}: ${total} is used and this call adds ${amount}, which is ${excess}.`;
}

/** The limits that counted or stopped a call, apart from those that its denial tells of. */
export function receiptLimitTexts({ governance, outcome }: DecisionReceipt): string[] {
  const denial = outcome.status === 'failure' ? outcome.error : '';
  return (governance.verdict?.limits ?? [])
    .filter(({ uncharged, over }) => !uncharged || over !== undefined)
    .map(limitText)
    .filter((text) => !denial.includes(text));
}

export const correctionTitle = ({ reading }: EventOf<'total_corrected'>): string =>
  `Correction of ${totalName(reading)}`;

export function correctionText({ by, reading, reason }: EventOf<'total_corrected'>): string {
  const change = `from ${reading.total} to ${reading.amount}`;
  return `${by.id} corrected the total of ${totalName(reading)} ${change}: ${reason}`;
}
