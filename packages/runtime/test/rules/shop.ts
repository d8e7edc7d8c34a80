import { refundAgent } from '../runs/fixtures.ts';

export const HOUR_MS = 60 * 60_000;
export const by = { by: 'lead' };
export const allow = { tool: '*', decision: 'allow' };

export const daily = (limit = {}, rule = {}) => ({
  name: 'daily',
  tool: 'refund',
  limit: { sum: 'args.amount', per: 'attributes.customer', within: '24h', max: 500, ...limit },
  decision: 'ask',
  ...rule,
});

/** The refund agent under these rules. Each `refund` is for another order, in a session of its own. */
export function shop(rules = [daily()], { script = [], ...options } = {}) {
  const clock = { time: Date.UTC(2030, 0, 10, 12) };
  const made = refundAgent(script, {
    policy: [allow, ...rules],
    now: () => clock.time,
    ...options,
  });
  const { runtime } = made;
  let orders = 0;
  const request = (amount, more = {}) => ({
    tool: 'refund',
    args: { order: String(++orders), amount },
    sessionId: `order-${orders}`,
    attributes: { customer: 'ada' },
    ...more,
  });
  return {
    ...made,
    clock,
    request,
    refund: (amount, more?) => runtime.call(request(amount, more)),
    total: async (query = {}) => (await runtime.totals({ key: 'ada', ...query }))[0].total,
  };
}
