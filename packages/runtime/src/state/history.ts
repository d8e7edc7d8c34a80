import type { EventId, EventOf, Message, Sighting, TurnId } from '@tollgate/types';
import { BYTES_PER_TOKEN } from '@tollgate/types/internal';
import type { AttachmentReference, MediaReference } from '@tollgate/types/internal';
import { summaryText, withDescriptions } from './wording.ts';

const TOKENS_PER_MESSAGE = 4;

/** A message that the model sees, and the event that it came from. */
export interface HistoryEntry {
  readonly message: Message;
  readonly eventId: EventId;
  readonly tokens: number;
  readonly isSummary?: true;
  /** It only explains the order of the messages before it, and means nothing without them. */
  readonly isGloss?: true;
  /** For what was put in place of a summary that failed, until the model gives one. */
  readonly fallback?: {
    readonly standsFor: readonly HistoryEntry[];
    /** How many messages pass before the next attempt, and the history's length by then. */
    readonly pause: number;
    readonly retryAtLength: number;
  };
  /** What the model knows for as long as it has this result. */
  readonly seen?: Sighting;
  /** `message` only describes these. When they are shown, it is with `text`. */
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
  /** If it holds a fallback: the length at which the summary is tried again. */
  readonly retryAtLength?: number;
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

export function tokensOfMessage(message: Message): number {
  const texts =
    message.role === 'assistant'
      ? message.parts.map((part) =>
          part.type === 'tool_call' ? part.name + part.arguments : part.text,
        )
      : [message.text];
  return texts.reduce((sum, text) => sum + estimateTokens(text), TOKENS_PER_MESSAGE);
}

export function entryOf(message: Message, eventId: EventId): HistoryEntry {
  return { message, eventId, tokens: tokensOfMessage(message) };
}

export const tokensOf = (entries: readonly HistoryEntry[]): number =>
  entries.reduce((sum, { tokens }) => sum + tokens, 0);

export function historyOf(entries: HistoryEntry[]): History {
  const retryAtLength = entries.find(({ fallback }) => fallback)?.fallback?.retryAtLength;
  return { entries, tokens: tokensOf(entries), surplusTokens: 0, retryAtLength };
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

export const attachmentsOf = ({ media }: HistoryEntry): AttachmentReference[] =>
  media?.references.filter((reference) => reference.kind === 'attachment_v1') ?? [];

export const markOf = ({ entries }: History): HistoryMark => ({ entries, length: entries.length });

export const entriesAt = ({ entries, length }: HistoryMark): HistoryEntry[] =>
  entries.slice(0, length);

const MAX_MESSAGES_BETWEEN_ATTEMPTS = 64;

/** The entries, with what a fallback stands in for put back. All that precedes it is among that. */
export function unabridged(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const index = entries.findIndex(({ fallback }) => fallback);
  return [...(entries[index]?.fallback?.standsFor ?? []), ...entries.slice(index + 1)];
}

/** The history after a compaction: the messages that stay whole, the summary, and the newest ones. */
export function compacted(
  { entries }: History,
  { id, summary, method, keptMessages = [], firstKeptEventId }: EventOf<'context_compacted'>,
): History {
  const firstKept = entries.findIndex(({ eventId }) => eventId === firstKeptEventId);
  const cut = firstKept === -1 ? entries.length : firstKept;
  const range = unabridged(entries.slice(0, cut));
  const kept = keptMessages.flatMap((index) => range[index] ?? []);
  const recent = entries.slice(cut);
  const entry = entryOf({ role: 'user', text: summaryText(summary, kept.length > 0) }, id);
  if (method === 'model') return historyOf([...kept, { ...entry, isSummary: true }, ...recent]);

  // A model that can never summarise is asked less and less often.
  const lastPause = entries.find(({ fallback }) => fallback)?.fallback?.pause ?? 1;
  const pause = Math.min(lastPause * 2, MAX_MESSAGES_BETWEEN_ATTEMPTS);
  const retryAtLength = kept.length + 1 + recent.length + pause;
  const fallback = { standsFor: range, pause, retryAtLength };
  return historyOf([...kept, { ...entry, isSummary: true, fallback }, ...recent]);
}
