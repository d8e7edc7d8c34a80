import { Agent } from '@earendil-works/pi-agent-core';
import { streamSimple } from '@earendil-works/pi-ai/api/openai-completions';
import { DESCRIPTION, PARAMETERS, PROMPT, SYSTEM } from '../../scenario.mjs';

export async function setup({ baseURL, model: id, add }) {
  const model = {
    id,
    name: id,
    api: 'openai-completions',
    provider: 'bench',
    baseUrl: baseURL,
    reasoning: false,
    input: ['text'],
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
    contextWindow: 1_000_000,
    maxTokens: 32_000,
  };
  const execute = async (_, args) => ({
    content: [{ type: 'text', text: add(args) }],
    details: {},
  });
  const tools = [
    { name: 'add', label: 'add', description: DESCRIPTION, parameters: PARAMETERS, execute },
  ];
  return {
    async run(onText) {
      const agent = new Agent({
        initialState: { systemPrompt: SYSTEM, model, tools },
        streamFn: streamSimple,
        getApiKey: () => 'unused',
      });
      agent.subscribe((event) => {
        if (event.type === 'message_update' && event.assistantMessageEvent.type === 'text_delta')
          onText(event.assistantMessageEvent.delta);
      });
      await agent.prompt(PROMPT);
      if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
    },
  };
}
