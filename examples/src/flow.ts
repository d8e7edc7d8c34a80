import { agentLoop, createRuntime, defineTool } from '@tollgate/runtime';
import type { AgentFlow } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { z } from 'zod';

const readTerms = defineTool({
  name: 'read_terms',
  description: 'Read the refund terms',
  input: z.object({}),
  effect: 'read',
  execute: () => 'Refunds are allowed for 30 days.',
});

/** The built-in loop, except that the terms are read before the model sees each user message. */
const flow: AgentFlow = {
  run(context, request) {
    function callModel(): Promise<void> {
      if (context.messages().at(-1)?.role !== 'user') return context.callModel();
      return context.respond({ calls: [{ name: 'read_terms', args: {} }] });
    }
    return agentLoop.run({ ...context, callModel }, request);
  },
};

const model = scriptedModel(['You are in time for a refund.']);
const runtime = createRuntime({ model, tools: [readTerms], flow });
const { sessionId, finalOutput } = await runtime.run({ text: 'Can I still get a refund?' });
for (const { tool, outcome } of await runtime.receipts(sessionId))
  console.log(tool, outcome.status);
console.log(finalOutput);
