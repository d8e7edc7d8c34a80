import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  input: z.object({ order: z.string(), amount: z.number() }),
  effect: 'external',
  execute: ({ amount }, { attributes }) => ({ paid: amount, to: attributes.customer }),
});

const runtime = createRuntime({
  tools: [refund],
  policy: [
    { tool: 'refund', decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ],
  journal: sqliteJournal('.tollgate/journal.db'),
});
const request = {
  tool: 'refund',
  args: { order: '7', amount: 250 },
  idempotencyKey: 'ticket-4711',
  attributes: { customer: 'c_42' },
};

const { waiting } = await runtime.call(request); // status: 'waiting'
for (const { id } of waiting) await runtime.approve(id, { by: 'support-lead' });
console.log((await runtime.call(request)).output); // pays
console.log((await runtime.call(request)).output); // the stored result, in any process
await runtime.close();
