import { defineTool, toolFailure } from '@tollgate/runtime';
import { z } from 'zod';
import { hasOrder, ordersOf } from '../shop/orders.ts';
import { sendRefund } from '../shop/payments.ts';

export const listOrders = defineTool({
  name: 'list_orders',
  description: "List the customer's orders, with what was paid and refunded in dollars",
  input: z.object({}),
  effect: 'read',
  execute: (_args, call) => ordersOf(String(call.attributes.customer)),
});

export const refund = defineTool({
  name: 'refund',
  description: 'Refund some or all of an order, in dollars',
  input: z.object({ order: z.string(), amount: z.number().positive().multipleOf(0.01) }),
  effect: 'external',
  recovery: 'rerun', // The payments service pays once for each `call.idempotencyKey`.
  async execute(args, call) {
    const isTheirs = hasOrder(String(call.attributes.customer), args.order);
    const reply = isTheirs ? await sendRefund(args, call) : { declined: 'There is no such order.' };
    return 'declined' in reply ? toolFailure(reply.declined, { outcome: 'not_happened' }) : args;
  },
});
