import type { ModelRequest, ToolSpec } from '@tollgate/ports';
import {
  type AssistantPart,
  CallId,
  isJsonObject,
  type Json,
  type JsonObject,
  type Message,
} from '@tollgate/types';

const PORTABLE_NAME = /^[A-Za-z0-9_-]{1,64}$/;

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
    parameters: object(parameters, 'parameters'),
  };
}

function readMessage(message: JsonObject, called: CalledTools): Message {
  switch (message.role) {
    case 'user':
      return { role: 'user', text: text(message.content, 'content') };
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
