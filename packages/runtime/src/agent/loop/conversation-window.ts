import type { ConversationMessage } from '@tollgate/ports';
import { clip, parseArguments } from '@tollgate/toolset/internal';
import type { CallId, Message } from '@tollgate/types';
import { BYTES_PER_TOKEN } from '@tollgate/types/internal';
import type { AssistantPart } from '@tollgate/types/internal';
import { estimateTokens, plainMessage, tokensOfMessage } from '../../state/history.ts';
import type { Exchange } from './conversation-record.ts';

const MAX_BYTES_PER_CHARACTER = 3;
const MIN_CLIPPED_CHARACTERS = 40;

const LEFT_OUT = plainMessage(
  'user',
  '[The earlier part of this conversation is left out. Actions may have been taken in it.]',
);

type Result = Extract<Message, { role: 'tool' }>;

const tokensIn = (exchange: Exchange): number =>
  exchange.reduce((sum, message) => sum + tokensOfMessage(message), 0);

/** Each call gets an id that is no call's, and one result. */
function stepOf(
  given: readonly AssistantPart[],
  following: readonly Result[],
  newId: () => string,
): Exchange {
  const results: Result[] = [];
  const parts = given.flatMap((part): AssistantPart[] => {
    if (part.type === 'reasoning') return [];
    if (part.type === 'text')
      return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text.toWellFormed() }];
    const [id, name] = [newId() as CallId, part.name.toWellFormed()];
    const result = following.find(({ callId }) => callId === part.id);
    const text = result?.text.toWellFormed() ?? 'No result was recorded.';
    results.push({ role: 'tool', callId: id, tool: name, text, isError: result?.isError ?? true });
    const args = 'args' in parseArguments(part.arguments) ? part.arguments.toWellFormed() : '{}';
    return [{ type: 'tool_call', id, name, arguments: args }];
  });
  return parts.length === 0 ? [] : [{ role: 'assistant', parts }, ...results];
}

/** Anyone with the right can add to a conversation, so any list must give what a provider accepts. */
function exchangesIn(stored: readonly ConversationMessage[], newId: () => string): Exchange[] {
  const exchanges: Exchange[] = [];
  let following: Result[] = [];
  for (const message of stored.toReversed()) {
    if (message.role === 'tool') {
      following.unshift(message);
      continue;
    }
    if (message.role === 'assistant') exchanges.push(stepOf(message.parts, following, newId));
    else if (message.text.trim() !== '')
      exchanges.push([{ ...message, text: message.text.toWellFormed() }]);
    following = [];
  }
  return exchanges.reverse();
}

/** An exchange whose texts share `maxTokens`, if they need more. Arguments stay a JSON object. */
function shortened(exchange: Exchange, maxTokens: number): Exchange {
  if (tokensIn(exchange) <= maxTokens) return exchange;
  const share = maxTokens / (2 * exchange.length);
  const characters = Math.floor((share * BYTES_PER_TOKEN) / MAX_BYTES_PER_CHARACTER);
  const cut = (text: string): string =>
    estimateTokens(text) <= share ? text : clip(text, Math.max(characters, MIN_CLIPPED_CHARACTERS));
  const cutPart = (part: AssistantPart): AssistantPart => {
    if (part.type !== 'tool_call') return { ...part, text: cut(part.text) };
    const args = cut(part.arguments);
    if (args === part.arguments) return part;
    return { ...part, arguments: JSON.stringify({ shortened: args }) };
  };
  return exchange.map((message) =>
    message.role === 'assistant'
      ? { ...message, parts: message.parts.map(cutPart) }
      : { ...message, text: cut(message.text) },
  );
}

/**
 * The newest of a conversation's messages that fit in `maxTokens`, and whether that left any out. A
 * call is never parted from its result, and no one exchange takes more than half of the room.
 */
export function newestThatFit(
  stored: readonly ConversationMessage[],
  maxTokens: number,
  newId: () => string,
): { readonly messages: ConversationMessage[]; readonly isFull: boolean } {
  const kept: Exchange[] = [];
  let room = maxTokens - tokensOfMessage(LEFT_OUT);
  for (const whole of exchangesIn(stored, newId).reverse()) {
    const exchange = shortened(whole, maxTokens / 2);
    room -= tokensIn(exchange);
    if (room < 0) return { messages: [LEFT_OUT, ...kept.reverse().flat()], isFull: true };
    kept.push(exchange);
  }
  return { messages: kept.reverse().flat(), isFull: false };
}
