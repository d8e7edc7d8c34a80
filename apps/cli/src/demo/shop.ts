import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openJournal } from '@tollgate/host/internal';
import { createRuntime, defineTool } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { z } from 'zod';

export const SESSION = 'ticket-7';

const ledgerFile = (folder: string): string => join(folder, 'ledger.txt');

/** Every payment that has been made. */
export function readLedger(folder: string): string[] {
  const file = ledgerFile(folder);
  return existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
}

/** A payment service with no protection of its own: call it twice, and it pays twice. */
function pay(folder: string, order: string, amount: number): string {
  const payment = `payment ${readLedger(folder).length + 1}: $${amount} for order ${order}`;
  appendFileSync(ledgerFile(folder), `${payment}\n`, { flush: true });
  return payment;
}

/** The refund agent. `afterPayment` is the time between a payment and the news of it. */
export async function openShop(
  folder: string,
  afterPayment?: () => Promise<void>,
): Promise<Runtime> {
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    footprint: ({ order }) => ({ writes: [`order:${order}`] }),
    async execute({ order, amount }) {
      const payment = pay(folder, order, amount);
      await afterPayment?.();
      return payment;
    },
  });
  const model = scriptedModel(({ messages }) => {
    const result = messages.find((message) => message.role === 'tool');
    if (!result) return { calls: [{ name: 'refund', args: { order: '7', amount: 250 } }] };
    return result.isError ? `That failed: ${result.text}` : `Refunded (${result.text}).`;
  });
  return createRuntime({
    model,
    instructions: 'You handle refunds.',
    tools: [refund],
    policy: [
      { tool: 'refund', decision: 'allow' },
      { tool: 'refund', when: 'args.amount > 100', decision: 'ask', name: 'over $100' },
    ],
    journal: await openJournal(folder),
  });
}
