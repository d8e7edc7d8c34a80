import { openaiCompatible } from '@tollgate/adapter-models';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime } from '@tollgate/runtime';
import { createHandler, type SignedIn } from '@tollgate/server';
import { currentAccount } from '../shop/accounts.ts';
import { scripted } from './scripted-model.ts';
import { listOrders, refund } from './tools.ts';

async function authenticate(): Promise<SignedIn | undefined> {
  const { id = '', job } = (await currentAccount()) ?? {};
  if (job === 'customer') return { id, roles: ['chat'], attributes: { customer: id } };
  return job ? { id, roles: ['approve', 'audit', job] } : undefined;
}

const { MODEL_BASE_URL: baseUrl, MODEL: model = '', MODEL_API_KEY: apiKey } = process.env;
const runtime = createRuntime({
  model: baseUrl ? openaiCompatible({ baseUrl, model, apiKey }) : scripted,
  instructions: "You are a shop's support agent. Look an order up before you refund it.",
  tools: [listOrders, refund],
  journal: sqliteJournal(`${process.env.SHOP_DATA ?? '.tollgate'}/journal.db`),
  policy: [
    { tool: 'refund', decision: 'allow' },
    {
      name: 'large refunds',
      tool: 'refund',
      limit: { sum: 'args.amount', per: 'args.order', max: 50 },
      decision: 'ask',
      role: 'lead',
      escalate: { after: '4h', role: 'manager' },
      expiresIn: '2d',
    },
    {
      name: 'refunds for each customer',
      tool: 'refund',
      limit: { sum: 'args.amount', per: 'attributes.customer', within: '30d', max: 300 },
      decision: 'deny',
      reason: 'This is past the limit on refunds to one customer.', // The model may repeat this.
    },
  ],
});
const customerTools = ['refund'];
const support = createHandler({ runtime, authenticate, basePath: '/support', customerTools });
Object.assign(globalThis, { support });
// Next.js does not exit while a stream is open, and this ends them.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void support.close());
