import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import type { Tool } from '@tollgate/runtime';
import { crashAtEveryPoint, scriptedModel } from '@tollgate/testing';
import { z } from 'zod';

/** Stands in for a payment service that can be asked about a reference, but does not deduplicate. */
type Payments = { reference: string; amount: number }[];

function refundTool(payments: Payments): Tool {
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    footprint: ({ order }) => ({ writes: [`order:${order}`] }),
    execute({ amount }, call) {
      payments.push({ reference: call.idempotencyKey, amount });
      return 'Refunded';
    },
    reconcile(_args, call) {
      const isPaid = payments.some(({ reference }) => reference === call.idempotencyKey);
      return isPaid ? { outcome: 'happened', result: 'Refunded' } : { outcome: 'not_happened' };
    },
  });
  return refund;
}

const pay = { calls: [{ name: 'refund', args: { order: '7', amount: 50 } }] };

const outcomes = await crashAtEveryPoint(() => {
  const payments: Payments = [];
  return {
    journal: memoryJournal(),
    start: (journal) =>
      createRuntime({
        // It answers from the history, since a crash can make the runtime ask again.
        model: scriptedModel(({ messages }) => (messages.length === 1 ? pay : 'Done.')),
        tools: [refundTool(payments)],
        policy: [{ tool: 'refund', decision: 'allow' }],
        journal,
      }),
    request: { text: 'Refund order 7' },
    actions: () => payments.map(({ amount }) => amount),
  };
});
for (const { point, status, actions } of outcomes) console.log(point, status, actions);
