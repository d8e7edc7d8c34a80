// What real processes share: a SQLite journal and a file of payments, in one folder.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { refundAgent } from './refund-agent.ts';

export function paymentsIn(folder) {
  const text = readFileSync(join(folder, 'payments'), { encoding: 'utf8', flag: 'a+' });
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** `reach` is called at each point where a test may want the process to stop. */
export function openShop(folder, { recovery = 'settle', reach = () => undefined } = {}) {
  const isPaid = (key) => paymentsIn(folder).some((payment) => payment.key === key);
  const tool = {
    async execute({ amount }, { idempotencyKey: key }) {
      await reach('before payment', key);
      if (recovery !== 'rerun' || !isPaid(key)) {
        appendFileSync(join(folder, 'payments'), `${JSON.stringify({ amount, key })}\n`);
      }
      await reach('after payment', key);
      return `Refunded ${amount}.`;
    },
    ...(recovery === 'rerun' && { recovery }),
    ...(recovery === 'reconcile' && {
      reconcile: (_args, { idempotencyKey: key }) => ({
        outcome: isPaid(key) ? 'happened' : 'not_happened',
      }),
    }),
  };
  const journal = sqliteJournal(join(folder, 'journal.db'));
  return refundAgent(journal, tool, { beforeResponse: () => reach('model') });
}
