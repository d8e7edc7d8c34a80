import type { ModelRequest, ModelResponse } from '@tollgate/ports';
import { Usage } from '@tollgate/types/internal';
import { z } from 'zod';
import { estimateTokens, tokensOfMessage } from '../../state/history.ts';

/** About what providers count for a large image, or for a page of a PDF. */
const TOKENS_PER_FILE = 1600;

function estimateInput({ instructions, messages, tools, outputSchema }: ModelRequest): number {
  return messages.reduce(
    (sum, message) =>
      sum + tokensOfMessage(message) + (message.media?.length ?? 0) * TOKENS_PER_FILE,
    estimateTokens(instructions + JSON.stringify([tools, outputSchema])),
  );
}

function estimateOutput({ parts }: ModelResponse): number {
  const texts = parts.map((part) =>
    part.type === 'tool_call' ? part.name + part.arguments : part.text,
  );
  return estimateTokens(texts.join(''));
}

/** No text takes no tokens, so a count of zero is one that the server left out. */
export function usageOf(request: ModelRequest, response: ModelResponse): Usage {
  const { usage } = response;
  // A model of the application's own may give anything, which the journal then refuses.
  if (!z.validate(Usage, usage)) return usage;
  const inputTokens = usage.inputTokens || estimateInput(request);
  const outputTokens = usage.outputTokens || estimateOutput(response);
  if (inputTokens === usage.inputTokens && outputTokens === usage.outputTokens) return usage;
  return { ...usage, inputTokens, outputTokens, estimated: true };
}
