import type { EventId, Message, Sighting, TurnId } from '@tollgate/types';
import type { MediaReference } from '@tollgate/types/internal';
import { BYTES_PER_TOKEN } from '@tollgate/types/internal';
import { withDescriptions } from './wording.ts';

const TOKENS_PER_MESSAGE = 4;

/** A message that the model sees, and the event that it came from. */
export interface HistoryEntry {
  readonly message: Message;
  readonly eventId: EventId;
  readonly tokens: number;
  readonly isSummary?: true;
  /** What the model knows for as long as it has this result. */
  readonly seen?: Sighting;
  /** `message` only describes these. Their own turn is shown them, with `text`. */
  readonly media?: {
    readonly turnId: TurnId;
    readonly text: string;
    readonly references: readonly MediaReference[];
  };
}

/** What the model sees. `entries` only grows: compaction and rewinding make a new history. */
export interface History {
  readonly entries: HistoryEntry[];
  tokens: number;
  /** How far the provider's last count was above our estimate of the entries. */
  surplusTokens: number;
}

/** A history as it once was. It costs nothing to keep, since entries are only ever appended. */
export interface HistoryMark {
  readonly entries: readonly HistoryEntry[];
  readonly length: number;
}

export const estimateTokens = (text: string): number =>
  Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

export function plainMessage(role: 'user' | 'assistant', text: string): Message {
  return role === 'user' ? { role, text } : { role, parts: [{ type: 'text', text }] };
}

/** The words of a message, with no tool calls or reasoning. */
export function textOf(message: Message): string {
  if (message.role !== 'assistant') return message.text;
  return message.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function entryOf(message: Message, eventId: EventId): HistoryEntry {
  const texts =
    message.role === 'assistant'
      ? message.parts.map((part) =>
          part.type === 'tool_call' ? part.name + part.arguments : part.text,
        )
      : [message.text];
  return {
    message,
    eventId,
    tokens: texts.reduce((sum, text) => sum + estimateTokens(text), TOKENS_PER_MESSAGE),
  };
}

export const tokensOf = (entries: readonly HistoryEntry[]): number =>
  entries.reduce((sum, { tokens }) => sum + tokens, 0);

export function historyOf(entries: HistoryEntry[]): History {
  return { entries, tokens: tokensOf(entries), surplusTokens: 0 };
}

export function append(history: History, entry: HistoryEntry): void {
  history.entries.push(entry);
  history.tokens += entry.tokens;
}

/** The entry for a message that may come with media. */
export function entryWithMedia(
  message: Exclude<Message, { role: 'assistant' }>,
  eventId: EventId,
  turnId: TurnId,
  references: readonly MediaReference[] = [],
): HistoryEntry {
  if (references.length === 0) return entryOf(message, eventId);
  const described = { ...message, text: withDescriptions(message.text, references) };
  return { ...entryOf(described, eventId), media: { turnId, text: message.text, references } };
}

export const markOf = ({ entries }: History): HistoryMark => ({ entries, length: entries.length });

export const entriesAt = ({ entries, length }: HistoryMark): HistoryEntry[] =>
  entries.slice(0, length);
