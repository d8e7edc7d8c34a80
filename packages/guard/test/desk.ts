import { guard } from '@tollgate/guard';
import { memoryJournal } from '@tollgate/runtime';
import { onTestFinished, vi } from 'vitest';
import { z } from 'zod';

export const Refund = z.object({ order: z.string(), amount: z.number() });

const POLICY = [
  { tool: 'refund', decision: 'allow' },
  { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
];

export const by = { by: 'support-lead' };
export const session = { sessionId: 's' };
export const prompted = { sessionId: 's', prompt: by };

export const refund = (amount, more = {}) => ({
  name: 'refund',
  args: { order: '7', amount, ...more },
});

/** A gate on a journal in memory, and a payment that is not idempotent. */
export function desk(options = {}) {
  const gate = guard({ policy: POLICY, journal: memoryJournal(), ...options });
  onTestFinished(() => gate.runtime.close());
  const paid = [];
  const pay = vi.fn(({ amount }) => {
    paid.push(amount);
    return `Paid ${amount}`;
  });
  const request = () =>
    vi.waitUntil(async () => (await gate.runtime.waiting())[0], { interval: 2, timeout: 20_000 });
  const receipts = () => gate.runtime.receipts('s');
  return { gate, runtime: gate.runtime, paid, pay, request, receipts };
}
