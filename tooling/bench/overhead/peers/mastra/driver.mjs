// A plain Mastra agent: no memory, no storage.
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
import { z } from 'zod';
import { DESCRIPTION, PROMPT, SYSTEM } from '../../scenario.mjs';

export async function setup({ baseURL, model, add }) {
  const agent = new Agent({
    id: 'bench',
    name: 'bench',
    instructions: SYSTEM,
    model: { providerId: 'bench', modelId: model, url: baseURL, apiKey: 'unused', api: 'chat' },
    tools: {
      add: createTool({
        id: 'add',
        description: DESCRIPTION,
        inputSchema: z.object({ a: z.number(), b: z.number() }),
        execute: async (args) => add(args),
      }),
    },
  });
  return {
    async run(onText) {
      for await (const chunk of (await agent.stream(PROMPT, { maxSteps: 1000 })).fullStream) {
        if (chunk.type === 'text-delta') onText(chunk.payload.text);
        else if (chunk.type === 'error') throw chunk.payload.error;
      }
    },
  };
}
