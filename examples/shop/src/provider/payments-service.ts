// Stands for a payment provider. It keeps a ledger of its own, and knows nothing of Tollgate.
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { z } from 'zod';
import { ORDERS } from '../shop/orders.ts';

const Asked = z.object({ key: z.string().min(1), charge: z.string(), cents: z.int().positive() });
type Refund = z.infer<typeof Asked> & { readonly id: string };

const CHARGED_CENTS = new Map(ORDERS.map(({ id, paid }) => [id, paid * 100]));

interface Options {
  /** A file with a line of JSON for each refund. */
  readonly ledger: string;
  /** The time between paying a refund and saying so. */
  readonly beforeReply: (refund: Refund) => Promise<void>;
}

export const readLedger = (ledger: string): Refund[] =>
  readFileSync(ledger, { encoding: 'utf8', flag: 'a+' })
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Refund);

function routes({ ledger, beforeReply }: Options): Hono {
  const refunds = readLedger(ledger);
  const refundedCents = (charge: string): number =>
    refunds.reduce((sum, refund) => (refund.charge === charge ? sum + refund.cents : sum), 0);

  const app = new Hono();
  app
    .get('/charges/:id', (context) =>
      context.json({ refundedCents: refundedCents(context.req.param('id')) }),
    )
    .post('/refunds', async (context) => {
      const body = await context.req.json<object>().catch(() => ({}));
      const { data: asked } = Asked.safeParse({
        ...body,
        key: context.req.header('idempotency-key'),
      });
      if (!asked) return context.text('Send an Idempotency-Key, a charge and whole cents.', 400);
      const { key, charge, cents } = asked;

      const earlier = refunds.find((refund) => refund.key === key);
      if (earlier?.charge === charge && earlier.cents === cents) return context.json(earlier);
      if (earlier) return context.text('That key was used for another refund.', 409);
      if (refundedCents(charge) + cents > (CHARGED_CENTS.get(charge) ?? 0))
        return context.json({ declined: 'That is more than is left of the payment.' }, 422);

      const refund = { id: `refund-${refunds.length + 1}`, ...asked };
      appendFileSync(ledger, `${JSON.stringify(refund)}\n`, { flush: true });
      refunds.push(refund);
      await beforeReply(refund);
      return context.json(refund, 201);
    });
  return app;
}

/** Listens on a free port of this machine. */
export async function startPayments(options: Options): Promise<{ url: string; close(): void }> {
  const listener = getRequestListener(routes(options).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
