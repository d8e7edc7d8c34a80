import { z } from 'zod';
import { CallId } from './ids.ts';
import { json } from './json.ts';

/** A provider's own data, such as a signature. Only the origin that made it may be sent it. */
const opaque = json.optional();

export const ToolCallPart = z.object({
  type: z.literal('tool_call'),
  id: CallId,
  providerId: z.string().optional(),
  name: z.string(),
  /** Always the text of a JSON object, so that any provider accepts it back. */
  arguments: z.string(),
  /** Set when what the model sent was unusable. `arguments` is then `{}`, and the call never runs. */
  malformed: z.string().optional(),
  /** If a secret was taken out of `arguments`: the blob that has them whole, until the turn ends. */
  keptApart: z.string().optional(),
  opaque,
});
/** A tool call as the history holds it. */
export type ToolCallPart = z.infer<typeof ToolCallPart>;

export const AssistantPart = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), opaque }),
  z.object({ type: z.literal('reasoning'), text: z.string(), opaque }),
  ToolCallPart,
]);
/** One piece of a model's response. */
export type AssistantPart = z.infer<typeof AssistantPart>;

export const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), text: z.string() }),
  z.object({
    role: z.literal('assistant'),
    /** The API and model that wrote it. Reasoning and opaque data go back to this origin only. */
    origin: z.string().optional(),
    parts: z.array(AssistantPart),
  }),
  z.object({
    role: z.literal('tool'),
    callId: CallId,
    tool: z.string(),
    text: z.string(),
    isError: z.boolean(),
  }),
]);
/** One item of model history, in no provider's shape. */
export type Message = z.infer<typeof Message>;

export const FinishReason = z.enum(['stop', 'tool_calls', 'length', 'refusal', 'other']);
/** Why a model stopped. */
export type FinishReason = z.infer<typeof FinishReason>;

export const Usage = z.object({
  /** All input, cached or not. */
  inputTokens: z.number(),
  /** All output, reasoning included. */
  outputTokens: z.number(),
  reasoningTokens: z.number().optional(),
  cacheReadTokens: z.number().optional(),
  cacheWriteTokens: z.number().optional(),
  /** The server left out a count, so it was worked out from the length of the text. */
  estimated: z.literal(true).optional(),
});
/** Tokens as the provider counted them, unless `estimated`. */
export type Usage = z.infer<typeof Usage>;

/** A piece of a response in progress. Deltas are never stored. */
export type Delta =
  | { readonly type: 'text_delta'; readonly text: string }
  | { readonly type: 'reasoning_delta'; readonly text: string }
  /** The response failed and starts again: discard its deltas so far. */
  | { readonly type: 'response_reset' };
