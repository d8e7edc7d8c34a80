import { openaiCompatible } from '@tollgate/adapter-models';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime } from '@tollgate/runtime';
import { createHandler, type Handler, type SignedIn } from '@tollgate/server';
import { currentAccount } from '../shop/accounts.ts';
import { scripted } from './scripted-model.ts';
import { listOrders, refund } from './tools.ts';

async function authenticate(): Promise<SignedIn | undefined> {
  const { id = '', job } = (await currentAccount()) ?? {};
  if (job === 'customer') return { id, roles: ['chat'], attributes: { customer: id } };
  return job ? { id, roles: ['approve', 'audit', job] } : undefined;
}

function open(): Handler {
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
        when: 'args.amount > 50',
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
      },
    ],
  });
  return createHandler({ runtime, authenticate, basePath: '/support', customerTools: ['refund'] });
}

/** Next.js loads a module once for each part of the application, and they all share one handler. */
export const support = (): Handler => ((globalThis as { support?: Handler }).support ??= open());
