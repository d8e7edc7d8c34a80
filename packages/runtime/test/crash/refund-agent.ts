// The agent of these tests: a scripted model, and a refund that is not idempotent.
import { scriptedModel } from '@tollgate/testing';
import { z } from 'zod';
import { createRuntime, defineTool } from '../../src/index.ts';

/** Refunds the last amount that the user named, unless that has a result. It keeps no state. */
function respond({ messages }) {
  const named = messages.findLastIndex(({ role, text }) => role === 'user' && /\$\d/.test(text));
  if (messages.slice(named).some(({ role }) => role === 'tool')) return 'Done.';
  const amount = Number(/\$(\d+)/.exec(messages[named].text)[1]);
  return { calls: [{ name: 'refund', args: { amount } }] };
}

/** Above $100 a person must approve. `beforeResponse` may hold the model up, or throw. */
export function refundAgent(journal, tool, { beforeResponse = () => undefined, ...options } = {}) {
  const model = scriptedModel(async (request) => {
    await beforeResponse(request);
    return respond(request);
  });
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ amount: z.number() }),
    effect: 'external',
    ...tool,
  });
  const policy = [
    { tool: 'refund', decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ];
  return { model, runtime: createRuntime({ model, tools: [refund], policy, journal, ...options }) };
}
