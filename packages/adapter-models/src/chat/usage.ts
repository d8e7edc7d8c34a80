import type { Json, JsonObject, Usage } from '@tollgate/types';
import { asObject } from '../fields.ts';

/** A count that the provider leaves out is zero, for which the runtime puts an estimate. */
export function readUsage(usage: JsonObject): Usage {
  const input = asObject(usage.prompt_tokens_details);
  const inputTokens = count(usage.prompt_tokens) ?? 0;
  const reasoningTokens = count(asObject(usage.completion_tokens_details).reasoning_tokens);
  const cacheReadTokens = count(input.cached_tokens) ?? count(usage.prompt_cache_hit_tokens);
  const cacheWriteTokens = count(input.cache_write_tokens);
  // Some providers count reasoning in the total, but not among the completion tokens.
  const beyondInput = (count(usage.total_tokens) ?? 0) - inputTokens;
  return {
    inputTokens,
    outputTokens: Math.max(count(usage.completion_tokens) ?? 0, beyondInput),
    ...(reasoningTokens !== undefined && { reasoningTokens }),
    ...(cacheReadTokens !== undefined && { cacheReadTokens }),
    ...(cacheWriteTokens !== undefined && { cacheWriteTokens }),
  };
}

function count(value: Json | undefined): number | undefined {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : undefined;
}
