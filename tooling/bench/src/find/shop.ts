// A store's worth of real calls: ten in each session, for customers who come back.
import type { Journal } from '@tollgate/ports';
import { createRuntime, defineTool } from '@tollgate/runtime';
import type { CallRequest, Runtime } from '@tollgate/runtime';
import { z } from 'zod';

export const CALLS_A_SESSION = 10;
const SESSIONS_A_CUSTOMER = 5;
const TENANTS = 4;
const TOOLS = ['refund', 'credit', 'reship'];
const REASONS = [
  'arrived late',
  'damaged in the post',
  'wrong size',
  'charged twice',
  'never came',
];
/** One call in so many is left waiting for a person. */
const ASKED_EVERY = 500;

const tools = TOOLS.map((name) =>
  defineTool({
    name,
    description: name,
    input: z.object({ order: z.string(), amount: z.number(), reason: z.string() }),
    effect: 'external',
    footprint: ({ order }) => ({ writes: [`order:${order}`] }),
    execute: ({ order, amount }) => `Sent ${amount} for ${order}`,
  }),
);

export const shopOn = (journal: Journal): Runtime =>
  createRuntime({
    journal,
    tools,
    policy: [
      { tool: '*', decision: 'allow' },
      { tool: '*', when: 'args.amount > 1000', decision: 'ask' },
    ],
  });

export const sessionOf = (number: number): string =>
  `ticket-${Math.floor(number / CALLS_A_SESSION)}`;

export function callOf(number: number, sessions: number): CallRequest {
  const session = Math.floor(number / CALLS_A_SESSION);
  const customer = session % Math.ceil(sessions / SESSIONS_A_CUSTOMER);
  const amount = number % ASKED_EVERY === 7 ? 5000 : 5 + (number % 90);
  return {
    tool: TOOLS[number % TOOLS.length] ?? '',
    args: { order: `o${number}`, amount, reason: REASONS[(number % 7) % REASONS.length] ?? '' },
    sessionId: sessionOf(number),
    attributes: { customer: `c${customer}` },
    authority: { tenant: `t${customer % TENANTS}`, caller: 'shop' },
  };
}
