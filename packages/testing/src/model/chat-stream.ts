import type { ModelRequest, ModelResponse } from '@tollgate/ports';
import type { FinishReason, Usage } from '@tollgate/types';
import { piecesOf } from './response.ts';
import { callsOf } from './strict-history.ts';

const FINISH_REASONS: Record<FinishReason, string> = {
  stop: 'stop',
  tool_calls: 'tool_calls',
  length: 'length',
  refusal: 'content_filter',
  other: 'other',
};

/** A response as the server-sent events of a chat completion. */
export function chatEvents(request: ModelRequest, response: ModelResponse): string[] {
  const head = { id: 'scripted', object: 'chat.completion.chunk', model: response.model };
  const chunk = (delta: object, finishReason: string | null = null): object => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: finishReason }],
  });
  const chunks = [
    ...deltasOf(request, response).map((delta) => chunk(delta)),
    chunk({}, FINISH_REASONS[response.finishReason]),
    { ...head, choices: [], usage: wireUsage(response.usage) },
  ];
  return [...chunks.map((value) => JSON.stringify(value)), '[DONE]'].map(
    (data) => `data: ${data}\n\n`,
  );
}

function deltasOf(request: ModelRequest, { parts }: ModelResponse): object[] {
  const deltas: object[] = [{ role: 'assistant' }];
  // Ids are numbered from the history, so a restarted server never repeats one.
  const earlierCalls = request.messages.flatMap(callsOf).length;
  let index = 0;
  for (const part of parts) {
    if (part.type !== 'tool_call') {
      const field = part.type === 'text' ? 'content' : 'reasoning_content';
      deltas.push(...piecesOf(part.text).map((piece) => ({ [field]: piece })));
      continue;
    }
    const id = part.providerId ?? `call_${earlierCalls + index}`;
    const fragments = [
      { index, id, type: 'function', function: { name: part.name, arguments: '' } },
      ...piecesOf(part.arguments).map((piece) => ({ index, function: { arguments: piece } })),
    ];
    deltas.push(...fragments.map((fragment) => ({ tool_calls: [fragment] })));
    index += 1;
  }
  return deltas;
}

function wireUsage(usage: Usage): object {
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: {
      cached_tokens: usage.cacheReadTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  };
}
