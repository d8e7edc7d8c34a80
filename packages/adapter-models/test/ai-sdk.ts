import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createAnthropic as createAnthropicV3 } from 'ai-sdk-anthropic-v3';
import { fromAiSdk } from '../src/index.ts';
import { event, provider, raw } from './provider.ts';

export const KEY = 'open-sesame';

export const MODELS = {
  anthropic: (settings) => createAnthropic(settings)('claude-sonnet-4-5'),
  'anthropic-v3': (settings) => createAnthropicV3(settings)('claude-sonnet-4-5'),
  gemini: (settings) => createGoogleGenerativeAI(settings)('gemini-3-pro-preview'),
  'openai-responses': (settings) => createOpenAI(settings).responses('gpt-5'),
  'openai-chat': (settings) => createOpenAI(settings).chat('gpt-5'),
};

/** A real provider package behind the bridge, and a loopback server that gives the replies. */
export async function bridged(api, ...replies) {
  const server = await provider(...replies);
  const sdkModel = () => MODELS[api]({ baseURL: server.baseUrl, apiKey: KEY });
  const model = (options) => fromAiSdk(sdkModel(), { maxRetries: 0, ...options });
  return { ...server, sdkModel, model };
}

export const events = (...values) => raw(values.map(event).join(''));

/** Claude's events. Each block is its start, followed by its deltas. */
export function claudeEvents(blocks, stop_reason = 'end_turn', usage = {}) {
  return [
    { type: 'message_start', message: { id: 'm', usage: { input_tokens: 5, ...usage } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 7 } },
    { type: 'message_stop' },
  ];
}
export const claude = (...terms) => events(...claudeEvents(...terms));
export const says = (text) => [
  { type: 'text', text: '' },
  { type: 'text_delta', text },
];
export const thinks = (thinking, signature) => [
  { type: 'thinking', thinking: '' },
  { type: 'thinking_delta', thinking },
  { type: 'signature_delta', signature },
];
export const uses = (name, partial_json, id = 'toolu_1') => [
  { type: 'tool_use', id, name, input: {} },
  { type: 'input_json_delta', partial_json },
];

export const gemini = (...parts) =>
  events({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] });

/** A response of whole items. */
export const responses = (...items) =>
  events(
    ...items.flatMap(({ text, ...item }, output_index) => [
      { type: 'response.output_item.added', output_index, item },
      ...(text ? [{ type: 'response.output_text.delta', item_id: item.id, delta: text }] : []),
      { type: 'response.output_item.done', output_index, item },
    ]),
    { type: 'response.completed', response: { usage: { input_tokens: 5, output_tokens: 7 } } },
  );

/** A plain answer in each API. */
export const DONE = {
  anthropic: claude([says('Done')]),
  'anthropic-v3': claude([says('Done')]),
  gemini: gemini({ text: 'Done' }),
  'openai-responses': responses({ type: 'message', id: 'msg_0', text: 'Done' }),
  'openai-chat': events({
    choices: [{ index: 0, delta: { content: 'Done' }, finish_reason: 'stop' }],
  }),
};

/** A response and a result for each of its calls, as they come back from a journal. */
export function stored({ origin, parts }, step = 0) {
  const kept = parts.map((part, index) =>
    part.type === 'tool_call'
      ? { ...part, id: `call-${step}-${index}`, arguments: part.arguments || '{}' }
      : part,
  );
  const results = kept
    .filter((part) => part.type === 'tool_call')
    .map(({ id, name }) => ({ role: 'tool', callId: id, tool: name, text: 'ok', isError: false }));
  return JSON.parse(JSON.stringify([{ role: 'assistant', origin, parts: kept }, ...results]));
}
