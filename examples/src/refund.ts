import { openaiCompatible } from '@tollgate/adapter-models';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  input: z.object({ order: z.string(), amount: z.number() }),
  effect: 'external',
  execute: ({ order, amount }) => `Refunded $${amount.toFixed(2)} on order ${order}`,
});
const baseUrl = process.env.BASE_URL ?? 'http://127.0.0.1:11434/v1';
const runtime = createRuntime({
  model: openaiCompatible({ baseUrl, model: 'qwen3' }),
  tools: [refund],
  policy: [
    { tool: 'refund', decision: 'allow' },
    {
      name: 'daily refunds',
      tool: 'refund',
      limit: { sum: 'args.amount', per: 'attributes.customer', within: '24h', max: 100 },
      decision: 'ask',
    },
    {
      name: 'one refund an order',
      tool: 'refund',
      limit: { per: 'args.order', max: 1 },
      decision: 'deny',
    },
  ],
  journal: sqliteJournal('.tollgate/journal.db'),
});

const attributes = { customer: 'c_42' };
const { sessionId, waiting } = await runtime.run({ text: 'Refund $250 on order 7', attributes });
for (const { id } of waiting) await runtime.approve(id, { by: 'support-lead' });
console.log((await runtime.resume(sessionId)).finalOutput); // any process can do this, any day
console.dir([await runtime.receipts(sessionId), await runtime.verify(sessionId)], { depth: 5 });
await runtime.close();
