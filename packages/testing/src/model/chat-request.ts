import type { MediaPart, ModelMessage, ModelRequest } from '@tollgate/ports';
import { CallId, type JsonObject } from '@tollgate/types';
import { isJsonObject, parseOption } from '@tollgate/types/internal';
import type { AssistantPart } from '@tollgate/types/internal';
import { z } from 'zod';

const NOT_AT_THE_ROOT = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'];

const text = z.string('must be text with no lone surrogate').refine((one) => one.isWellFormed());
const name = z.string('the tool name is not portable').regex(/^[\w-]{1,64}$/);
const schema = z.custom<JsonObject>(isJsonObject, 'must be an object');

const parameters = schema.refine(
  (root) =>
    root.type === 'object' &&
    isJsonObject(root.properties) &&
    !NOT_AT_THE_ROOT.some((key) => key in root),
  "a tool's schema is not a plain object with properties",
);

const dataUrl = (kind: string): z.ZodType<MediaPart> =>
  text
    .regex(
      new RegExp(`^data:${kind}[^;,]*;base64,`),
      `must start with data:${kind} and hold base64`,
    )
    .transform((url) => ({
      mimeType: url.slice('data:'.length, url.indexOf(';')),
      data: url.slice(url.indexOf(',') + 1),
    }));

const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: text.regex(/\S/, 'a text part is blank') }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: dataUrl('image/') }) }),
  z.object({
    type: z.literal('file'),
    file: z.object({ filename: text, file_data: dataUrl('application/pdf') }),
  }),
  z.object({ type: z.literal('input_audio'), input_audio: z.object({ format: text, data: text }) }),
]);

const Call = z.object({ id: CallId, function: z.object({ name, arguments: text }) });

const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), content: text }),
  z.object({ role: z.literal('user'), content: z.union([text, z.array(z.unknown()).min(1)]) }),
  z.object({ role: z.literal('tool'), tool_call_id: CallId, content: text }),
  z.object({
    role: z.literal('assistant'),
    content: text.nullish(),
    reasoning_content: text.nullish(),
    tool_calls: z.array(Call).min(1).default([]),
  }),
]);

const Tool = z.object({ function: z.object({ name, description: text.nullish(), parameters }) });

const Body = z.object({
  model: text,
  stream: z.literal(true, 'only streaming is served'),
  messages: z.array(Message).min(1),
  tools: z.array(Tool).min(1).default([]),
  response_format: z
    .object({ type: text, json_schema: z.object({ schema }).optional() })
    .refine((format) => format.type !== 'json_schema' || format.json_schema, 'has no json_schema')
    .nullish(),
});

/** The names of the tools called so far, by call id. */
type CalledTools = Map<string, string>;

/** Reads a chat-completions body. Throws on a shape that a strict provider would refuse. */
export function readChatRequest(source: string): { model: string; request: ModelRequest } {
  const body = parseOption(Body, JSON.parse(source), 'invalid_request', []);
  const tools = body.tools.map(({ function: one }) => ({
    ...one,
    description: one.description ?? '',
  }));
  if (new Set(tools.map((tool) => tool.name)).size < tools.length) {
    throw new Error('two tools have the same name');
  }
  const system = body.messages[0]?.role === 'system' ? body.messages[0] : undefined;
  const called: CalledTools = new Map();
  const messages = body.messages.slice(system ? 1 : 0).map((one) => readMessage(one, called));
  const outputSchema = body.response_format?.json_schema?.schema;
  const request = { instructions: system?.content ?? '', messages, tools };
  return { model: body.model, request: outputSchema ? { ...request, outputSchema } : request };
}

function readMessage(message: z.output<typeof Message>, called: CalledTools): ModelMessage {
  if (message.role === 'system') throw new Error('the role "system" is out of place');
  if (message.role === 'user') return readUser(message.content);
  if (message.role === 'tool') {
    const { role, tool_call_id: callId, content } = message;
    // Chat completions have no field that marks a result as an error, so its text says so.
    const isError = content.startsWith('Error: ');
    return { role, callId, tool: called.get(callId) ?? '', text: content, isError };
  }
  const { role, content, reasoning_content: reasoning, tool_calls: calls } = message;
  if (!content?.trim() && calls.length === 0) throw new Error('an assistant message is empty');
  const parts: AssistantPart[] = reasoning ? [{ type: 'reasoning', text: reasoning }] : [];
  if (content) parts.push({ type: 'text', text: content });
  for (const { id, function: target } of calls) {
    if (called.has(id)) throw new Error(`the call id ${id} is used twice`);
    called.set(id, target.name);
    parts.push({ type: 'tool_call', id, providerId: id, ...target });
  }
  return { role, parts };
}

function readUser(content: string | unknown[]): ModelMessage {
  if (typeof content === 'string') return { role: 'user', text: content };
  // Apart from the union, which would not say what is wrong with a part.
  const parts = parseOption(z.array(Part), content, 'invalid_request', ['content']);
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []));
  const media = parts.flatMap((part) => (part.type === 'text' ? [] : mediaOf(part)));
  return { role: 'user', text: texts.join('\n'), ...(media.length > 0 && { media }) };
}

function mediaOf(part: Exclude<z.output<typeof Part>, { type: 'text' }>): MediaPart {
  if (part.type === 'image_url') return part.image_url.url;
  if (part.type === 'file') return { ...part.file.file_data, name: part.file.filename };
  const { format, data } = part.input_audio;
  return { mimeType: `audio/${format === 'mp3' ? 'mpeg' : format}`, data };
}
