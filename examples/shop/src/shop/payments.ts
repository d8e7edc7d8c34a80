// The shop's client of the payments service.
import { z } from 'zod';
import { setting } from './settings.ts';

const Charge = z.object({ refundedCents: z.number() });
const Reply = z.union([z.object({ id: z.string() }), z.object({ declined: z.string() })]);

async function ask(path: string, init?: RequestInit): Promise<unknown> {
  const response = await fetch(new URL(path, setting('PAYMENTS_URL')), init);
  if (response.ok || response.status === 422) return response.json();
  throw new Error(`The payments service answered HTTP ${response.status}.`);
}

/** In dollars. */
export const refundsOf = async (order: string): Promise<number> =>
  Charge.parse(await ask(`/charges/${order}`)).refundedCents / 100;

/** Sending the same `idempotencyKey` again gives the first reply, and pays nothing. */
export async function sendRefund(
  { order, amount }: { readonly order: string; readonly amount: number },
  { idempotencyKey, signal }: { readonly idempotencyKey: string; readonly signal: AbortSignal },
): Promise<z.infer<typeof Reply>> {
  const headers = { 'content-type': 'application/json', 'idempotency-key': idempotencyKey };
  const body = JSON.stringify({ charge: order, cents: Math.round(amount * 100) });
  return Reply.parse(await ask('/refunds', { method: 'POST', headers, body, signal }));
}
