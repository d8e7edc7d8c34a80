import { createRuntime, defineTool } from '@tollgate/runtime';

/** A runtime that may refund any order, up to a number for each customer. */
export function shopOn(journal, { onRefund = () => undefined, ...options } = {}) {
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: { type: 'object', properties: { order: { type: 'string' } } },
    effect: 'external',
    async execute({ order }) {
      await onRefund(order);
      return `Refunded ${order}.`;
    },
  });
  const policy = [
    { tool: 'refund', decision: 'allow' },
    { name: 'cap', tool: 'refund', limit: { max: 9, per: 'args.order' }, decision: 'deny' },
  ];
  return createRuntime({ journal, tools: [refund], policy, ...options });
}

export const refundOf = (order, terms = {}) => ({
  tool: 'refund',
  args: { order },
  idempotencyKey: `key ${order}`,
  ...terms,
});
