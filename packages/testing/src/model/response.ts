import type { ModelRequest, ModelResponse, ResponsePart } from '@tollgate/ports';
import type { Usage } from '@tollgate/types';
import type { ScriptedResponse } from './script.ts';
import { textsOf } from './strict-history.ts';

const CHARACTERS_PER_TOKEN = 4;
const MAX_PIECES = 16;

/** Fills in what a step leaves out. */
export function completeResponse(
  model: string,
  request: ModelRequest,
  { text, reasoning, calls = [], finishReason, usage }: ScriptedResponse,
): ModelResponse {
  const parts: ResponsePart[] = [];
  if (reasoning) parts.push({ type: 'reasoning', text: reasoning });
  if (text) parts.push({ type: 'text', text });
  for (const { name, args, id } of calls) {
    parts.push({
      type: 'tool_call',
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
      ...(id !== undefined && { providerId: id }),
    });
  }
  return {
    model,
    origin: `scripted:${model}`,
    parts,
    finishReason: finishReason ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
    usage: usage ?? estimateUsage(request, parts),
  };
}

function estimateUsage(request: ModelRequest, parts: readonly ResponsePart[]): Usage {
  const input = [request.instructions, ...request.messages.flatMap(textsOf)];
  const output = parts.map((part) => (part.type === 'tool_call' ? part.arguments : part.text));
  return { inputTokens: countTokens(input), outputTokens: countTokens(output) };
}

function countTokens(texts: readonly string[]): number {
  return Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_TOKEN);
}

/** Cuts a text into a few deltas, between code points. */
export function piecesOf(text: string): string[] {
  const length = Math.ceil(text.length / MAX_PIECES);
  return text.match(new RegExp(`.{1,${Math.max(length, 1)}}`, 'gsu')) ?? [];
}
