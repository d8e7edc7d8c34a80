import {
  Agent,
  OpenAIProvider,
  Runner,
  setTraceProcessors,
  setTracingDisabled,
  tool,
} from '@openai/agents';
import { z } from 'zod';
import { DESCRIPTION, PROMPT, SYSTEM } from '../../scenario.mjs';

setTracingDisabled(true);
setTraceProcessors([]);

export async function setup({ baseURL, model, add }) {
  const runner = new Runner({
    tracingDisabled: true,
    modelProvider: new OpenAIProvider({ baseURL, apiKey: 'unused', useResponses: false }),
  });
  const tools = [
    tool({
      name: 'add',
      description: DESCRIPTION,
      parameters: z.object({ a: z.number(), b: z.number() }),
      execute: add,
    }),
  ];
  const agent = new Agent({ name: 'bench', instructions: SYSTEM, model, tools });
  return {
    async run(onText) {
      const result = await runner.run(agent, PROMPT, { stream: true, maxTurns: 1000 });
      for await (const event of result) {
        if (event.type === 'raw_model_stream_event' && event.data.type === 'output_text_delta')
          onText(event.data.delta);
      }
      await result.completed;
    },
  };
}
