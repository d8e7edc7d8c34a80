import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { isStepCount, streamText, tool } from 'ai';
import { z } from 'zod';
import { DESCRIPTION, PROMPT, SYSTEM } from '../../scenario.mjs';

export async function setup({ baseURL, model, add }) {
  const settings = {
    model: createOpenAICompatible({ name: 'bench', baseURL, apiKey: 'unused' }).chatModel(model),
    instructions: SYSTEM,
    tools: {
      add: tool({
        description: DESCRIPTION,
        inputSchema: z.object({ a: z.number(), b: z.number() }),
        execute: add,
      }),
    },
    stopWhen: isStepCount(1000),
    maxRetries: 0,
    telemetry: { isEnabled: false },
  };
  return {
    async run(onText) {
      for await (const part of streamText({ ...settings, prompt: PROMPT }).stream) {
        if (part.type === 'text-delta') onText(part.text);
        else if (part.type === 'error') throw part.error;
      }
    },
  };
}
