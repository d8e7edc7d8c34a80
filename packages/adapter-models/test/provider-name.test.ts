import { expect, test } from 'vitest';
import { openaiCompatible } from '../src/index.ts';
import { providerOfAiSdk } from '../src/provider-name.ts';

test.for([
  ['https://api.openai.com/v1', 'openai'],
  ['https://api.x.ai/v1', 'x_ai'],
  ['https://shop.openai.azure.com/openai/v1', 'azure.ai.openai'],
  ['https://generativelanguage.googleapis.com/v1beta/openai', 'gcp.gemini'],
  ['https://api.notx.ai/v1', 'openai'],
  ['http://127.0.0.1:11434/v1', 'openai'],
])('a model at %s is from %s', ([baseUrl, provider]) => {
  expect(openaiCompatible({ baseUrl, model: 'any' }).provider).toBe(provider);
});

test.for([
  ['anthropic.messages', 'anthropic'],
  ['openai.responses', 'openai'],
  ['google.generative-ai', 'gcp.gemini'],
  ['google.vertex.chat', 'gcp.vertex_ai'],
  ['amazon-bedrock', 'aws.bedrock'],
])("the AI SDK's %s is %s", ([id, provider]) => {
  expect(providerOfAiSdk(id)).toBe(provider);
});
