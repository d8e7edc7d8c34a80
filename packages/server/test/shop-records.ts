import { expect } from 'vitest';
import { service } from './service.ts';

export const DAY = Date.UTC(2026, 2, 1);
export const HOUR_MS = 3_600_000;

const policy = [
  { tool: 'refund', decision: 'allow' },
  { tool: 'refund', when: 'args.amount > 100.0', decision: 'ask' },
];

/** Who made each refund, an hour apart. The large ones wait. */
const REFUNDS = [
  ['runner', 'lamp', 20, { customer: 'ada', region: 'eu' }],
  ['runner', 'desk', 300, { customer: 'bo', region: 'eu' }],
  ['only-run', 'chair', 400, { customer: 'ada', region: 'a=b' }],
  ['outsider', 'lamp', 30, { customer: 'ada', region: 'eu' }],
  ['outsider', 'sofa', 500, { customer: 'ada', region: 'eu' }],
];

/** A server on which two tenants have made refunds, each in a session that is named for its order. */
export async function withRefunds({ runtime, ...settings } = {}) {
  let time = DAY;
  const options = { policy, now: () => time, ...runtime };
  const served = await service(() => 'Done.', { runtime: options, ...settings });
  for (const [caller, order, amount, attributes] of REFUNDS) {
    const body = { tool: 'refund', args: { order, amount }, sessionId: order, attributes };
    const reply = (await served.as(caller).post('/v1/calls', body)).body;
    expect(reply.status).toBe(amount > 100 ? 'waiting' : 'success');
    time += HOUR_MS;
  }
  return served;
}

/** The names of the sessions that a list's items are of. */
export const namesIn = ({ items }) => items.map(({ sessionId }) => sessionId.split(':')[1]).join();
