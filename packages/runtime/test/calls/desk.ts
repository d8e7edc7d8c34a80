import { refundAgent } from '../runs/fixtures.ts';

export const by = { by: 'lead' };

export const refund = (amount, more = {}) => ({
  tool: 'refund',
  args: { order: '7', amount },
  sessionId: 's',
  ...more,
});

/** The refund agent with no model. */
export const desk = (options = {}) => refundAgent([], { model: undefined, ...options });
