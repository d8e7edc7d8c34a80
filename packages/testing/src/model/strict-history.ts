import type { ModelMessage, ModelRequest } from '@tollgate/ports';
import { type Message } from '@tollgate/types';
import { isJsonObject, parseJson } from '@tollgate/types/internal';
import type { ToolCallPart } from '@tollgate/types/internal';
import { findMediaFault } from './strict-media.ts';

/** The first reason for which a strict provider would refuse the request, if there is one. */
export function findHistoryFault(
  { instructions, messages }: ModelRequest,
  acceptsAudio: boolean,
): string | undefined {
  if (!instructions.isWellFormed()) return 'the instructions hold a lone surrogate';
  let unanswered: ToolCallPart[] = [];
  for (const [index, message] of messages.entries()) {
    const fault =
      findOrderFault(message, unanswered.shift()) ??
      findContentFault(message) ??
      findMediaFault(message, acceptsAudio);
    if (fault) return `messages[${index}] ${fault}`;
    if (message.role === 'assistant') unanswered = callsOf(message);
  }
  if (unanswered[0]) return `call ${unanswered[0].id} has no result`;
  if (messages.length === 0) return 'the history is empty';
  if (messages.at(-1)?.role === 'assistant') return 'the history ends on an assistant message';
  return undefined;
}

function findOrderFault(message: Message, due: ToolCallPart | undefined): string | undefined {
  const answered = message.role === 'tool' ? message.callId : undefined;
  if (answered === due?.id) return undefined;
  return due ? `should be the result of call ${due.id}` : 'is a result with no call';
}

function findContentFault(message: ModelMessage): string | undefined {
  if (!textsOf(message).every((text) => text.isWellFormed())) return 'holds a lone surrogate';
  if (message.role === 'user' && message.text.trim() === '' && !message.media?.length)
    return 'is a blank user message';
  if (!callsOf(message).every((call) => isJsonObject(parseJson(call.arguments)))) {
    return 'has arguments that are not a JSON object';
  }
  return undefined;
}

/** The tool calls that a message makes. */
export function callsOf(message: Message): ToolCallPart[] {
  if (message.role !== 'assistant') return [];
  return message.parts.filter((part) => part.type === 'tool_call');
}

/** All the text of a message that a model reads. */
export function textsOf(message: Message): string[] {
  if (message.role !== 'assistant') return [message.text];
  return message.parts.map((part) => (part.type === 'tool_call' ? part.arguments : part.text));
}
