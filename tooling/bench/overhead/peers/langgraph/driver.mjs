import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { DESCRIPTION, PROMPT, SYSTEM } from '../../scenario.mjs';

export async function setup({ baseURL, model, add }) {
  const llm = new ChatOpenAI({
    model,
    apiKey: 'unused',
    maxRetries: 0,
    useResponsesApi: false,
    configuration: { baseURL },
  });
  const tools = [
    tool(add, {
      name: 'add',
      description: DESCRIPTION,
      schema: z.object({ a: z.number(), b: z.number() }),
    }),
  ];
  const agent = createAgent({ model: llm, tools, systemPrompt: SYSTEM });
  return {
    async run(onText) {
      const stream = await agent.stream(
        { messages: [{ role: 'user', content: PROMPT }] },
        { streamMode: 'messages', recursionLimit: 2000 },
      );
      for await (const [message] of stream)
        if (message.type === 'ai' && message.content) onText(message.content);
    },
  };
}
