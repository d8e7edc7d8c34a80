// The shop of the guard's examples, and the script that stands in for their model. Each payment is a
// line in payments.txt. The flags make the model, the tool and the process misbehave.
import { appendFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { z } from 'zod';

const { values: flags } = parseArgs({
  options: {
    unguarded: { type: 'boolean' },
    /** Above 100, a person must approve. */
    amount: { type: 'string', default: '250' },
    /** The model asks for the refund twice, whatever comes of the first. */
    repeat: { type: 'boolean' },
    /** After the payment, the process is killed, or the tool throws this. */
    kill: { type: 'boolean' },
    throw: { type: 'string' },
  },
});

export const isGuarded = !flags.unguarded;

export const Order = z.object({ order: z.string() });
export const Refund = Order.extend({ amount: z.number().positive() });

export function getOrder({ order }: z.infer<typeof Order>): { order: string; total: number } {
  return { order, total: 250 };
}

/** It is not idempotent. */
export function pay({ order, amount }: z.infer<typeof Refund>): string {
  appendFileSync('payments.txt', `${order} ${amount}\n`);
  if (flags.kill) process.kill(process.pid, 'SIGKILL');
  if (flags.throw) throw new Error(flags.throw);
  return `Refunded $${amount} on order ${order}`;
}

interface Call {
  readonly id: string;
  readonly name: string;
  readonly args: Record<string, unknown>;
}

/** Given the results so far: it reads the order, refunds it, and answers with what it was last told. */
export function nextMove(results: readonly unknown[]): Call | string {
  const id = `call_${results.length}`;
  if (results.length === 0) return { id, name: 'get_order', args: { order: '7' } };
  if (results.length > (flags.repeat ? 2 : 1)) return String(results.at(-1));
  return { id, name: 'refund', args: { order: '7', amount: Number(flags.amount) } };
}
