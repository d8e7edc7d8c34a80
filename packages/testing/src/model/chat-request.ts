import type { MediaPart, ModelMessage, ModelRequest, ToolSpec } from '@tollgate/ports';
import { CallId, type Json, type JsonObject } from '@tollgate/types';
import { isJsonObject } from '@tollgate/types/internal';
import type { AssistantPart } from '@tollgate/types/internal';

const PORTABLE_NAME = /^[A-Za-z0-9_-]{1,64}$/;
const NOT_AT_THE_ROOT = ['oneOf', 'anyOf', 'allOf', 'enum', 'not'];

/** The names of the tools called so far, by call id. */
type CalledTools = Map<string, string>;

/** Reads a chat-completions body. Throws on a shape that a strict provider would refuse. */
export function readChatRequest(source: string): { model: string; request: ModelRequest } {
  const body = object(JSON.parse(source) as Json, 'the body');
  if (body.stream !== true) throw new Error('only streaming is served');
  const wireMessages = objects(body.messages, 'messages');
  const system = wireMessages[0]?.role === 'system' ? wireMessages.shift() : undefined;
  const called: CalledTools = new Map();
  const tools = body.tools === undefined ? [] : objects(body.tools, 'tools').map(readTool);
  if (new Set(tools.map((tool) => tool.name)).size < tools.length) {
    throw new Error('two tools have the same name');
  }
  const format = object(body.response_format ?? {}, 'response_format');
  const request = {
    instructions: system ? text(system.content, 'content') : '',
    messages: wireMessages.map((message) => readMessage(message, called)),
    tools,
    ...(format.type === 'json_schema' && {
      outputSchema: object(object(format.json_schema, 'json_schema').schema, 'schema'),
    }),
  };
  return { model: text(body.model, 'model'), request };
}

function readTool(tool: JsonObject): ToolSpec {
  const { name, description, parameters } = object(tool.function, 'function');
  return {
    name: toolName(name),
    description: text(description ?? '', 'description'),
    parameters: objectSchema(object(parameters, 'parameters')),
  };
}

function objectSchema(schema: JsonObject): JsonObject {
  const isPlain = NOT_AT_THE_ROOT.every((keyword) => !(keyword in schema));
  if (isPlain && schema.type === 'object' && isJsonObject(schema.properties)) return schema;
  throw new Error("a tool's schema is not a plain object with properties");
}

function readMessage(message: JsonObject, called: CalledTools): ModelMessage {
  switch (message.role) {
    case 'user':
      return readUser(message.content);
    case 'assistant':
      return { role: 'assistant', parts: readParts(message, called) };
    case 'tool': {
      const id = callId(message.tool_call_id);
      const tool = called.get(id) ?? '';
      const result = text(message.content, 'content');
      // Chat completions have no field that marks a result as an error, so its text says so.
      const isError = result.startsWith('Error: ');
      return { role: 'tool', callId: id, tool, text: result, isError };
    }
    default:
      throw new Error(`the role ${JSON.stringify(message.role)} is out of place`);
  }
}

function readUser(content: Json | undefined): ModelMessage {
  if (!Array.isArray(content)) return { role: 'user', text: text(content, 'content') };
  const parts = objects(content, 'content');
  const texts = parts.filter(({ type }) => type === 'text').map((part) => text(part.text, 'text'));
  if (texts.some((words) => words.trim() === '')) throw new Error('a text part is blank');
  const media = parts.filter(({ type }) => type !== 'text').map(readMedia);
  return { role: 'user', text: texts.join('\n'), ...(media.length > 0 && { media }) };
}

function readMedia(part: JsonObject): MediaPart {
  switch (part.type) {
    case 'image_url':
      return dataUrl(object(part.image_url, 'image_url').url, 'image/');
    case 'file': {
      const { filename, file_data } = object(part.file, 'file');
      return { ...dataUrl(file_data, 'application/pdf'), name: text(filename, 'filename') };
    }
    case 'input_audio': {
      const { format, data } = object(part.input_audio, 'input_audio');
      const subtype = format === 'mp3' ? 'mpeg' : text(format, 'format');
      return { mimeType: `audio/${subtype}`, data: text(data, 'data') };
    }
    default:
      throw new Error(`the content type ${JSON.stringify(part.type)} is unknown`);
  }
}

function dataUrl(value: Json | undefined, kind: string): MediaPart {
  const url = text(value, 'a URL');
  const [head, mimeType] = /^data:([^;,]+);base64,/.exec(url) ?? [];
  if (head && mimeType?.startsWith(kind)) return { mimeType, data: url.slice(head.length) };
  throw new Error(`a URL must start with data:${kind} and hold base64`);
}

function readParts(message: JsonObject, called: CalledTools): AssistantPart[] {
  const parts: AssistantPart[] = [];
  const reasoning = text(message.reasoning_content ?? '', 'reasoning_content');
  const content = text(message.content ?? '', 'content');
  const calls = message.tool_calls === undefined ? [] : objects(message.tool_calls, 'tool_calls');
  if (content.trim() === '' && calls.length === 0) throw new Error('an assistant message is empty');
  if (reasoning) parts.push({ type: 'reasoning', text: reasoning });
  if (content) parts.push({ type: 'text', text: content });
  for (const call of calls) {
    const id = callId(call.id);
    if (called.has(id)) throw new Error(`the call id ${id} is used twice`);
    const target = object(call.function, 'function');
    const name = toolName(target.name);
    called.set(id, name);
    const args = text(target.arguments, 'arguments');
    parts.push({ type: 'tool_call', id, providerId: id, name, arguments: args });
  }
  return parts;
}

function callId(value: Json | undefined): CallId {
  const { data: id } = CallId.safeParse(value);
  if (id === undefined) throw new Error(`the call id ${JSON.stringify(value)} is unusable`);
  return id;
}

function toolName(value: Json | undefined): string {
  if (typeof value === 'string' && PORTABLE_NAME.test(value)) return value;
  throw new Error(`the tool name ${JSON.stringify(value)} is not portable`);
}

function text(value: Json | undefined, field: string): string {
  if (typeof value === 'string' && value.isWellFormed()) return value;
  throw new Error(`${field} must be text with no lone surrogate`);
}

function object(value: Json | undefined, field: string): JsonObject {
  if (isJsonObject(value)) return value;
  throw new Error(`${field} must be an object`);
}

function objects(value: Json | undefined, field: string): JsonObject[] {
  if (Array.isArray(value) && value.length > 0 && value.every(isJsonObject)) return [...value];
  throw new Error(`${field} must be a list of one or more objects`);
}
