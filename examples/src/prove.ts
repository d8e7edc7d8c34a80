import { createRuntime, defineTool, memoryJournal, verifyProof } from '@tollgate/runtime';
import { z } from 'zod';

const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  input: z.object({ order: z.string(), amount: z.number() }),
  effect: 'external',
  execute: ({ order, amount }) => `Refunded $${amount} on order ${order}`,
});
const runtime = createRuntime({
  tools: [refund],
  policy: [{ tool: 'refund', decision: 'allow' }],
  journal: memoryJournal(),
});
for (const [order, customer] of ['c_42', 'c_7', 'c_42'].entries()) {
  const args = { order: String(order), amount: 20 };
  await runtime.call({ tool: 'refund', args, attributes: { customer } });
}

const { items } = await runtime.calls({
  tool: 'refund',
  attributes: { customer: 'c_42' },
  since: Date.now() - 7 * 24 * 60 * 60 * 1000,
});
console.log(`${items.length} refunds`);

const publicKeys = await runtime.publicKeys(); // the auditor gets these by another route
const proofs = await Promise.all(items.map(({ sessionId, id }) => runtime.prove(sessionId, id)));
const checkpoint = await runtime.checkpoint(); // keep this out of the database's reach

const { sessionIds, kept } = await runtime.erase({ attributes: { customer: 'c_42' } });
console.log(`${sessionIds.length} erased, ${kept.length} kept`);

for (const proof of proofs) {
  const { ok, call } = await verifyProof(proof, { publicKeys });
  console.log(ok, call?.tool, call?.outcome);
}
const { ok, erased } = await runtime.verifyAll({ checkpoint });
console.log(ok, erased);
await runtime.close();
