import type { EventOf } from '@tollgate/types';
import { entryOf, historyOf } from './history.ts';
import type { History, HistoryEntry } from './history.ts';
import { summaryText } from './wording.ts';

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
