import type { EventId } from '@tollgate/types';
import { COMPACT_AT } from '@tollgate/types/internal';
import { tokensOf } from '../state/history.ts';
import type { History, HistoryEntry } from '../state/history.ts';

// Shares of the context window.
const KEEP_RECENT = 0.25;
const KEEP_LAST_STEP = 0.5;
/** Summarising less than this gains too little, and would be tried again at every step. */
const WORTH_SUMMARISING = 0.1;
/** Half of this, with the words that introduce a summary, is still shorter than the whole. */
const MIN_RANGE_TOKENS = 100;

/** A fixed range to summarise, and where the history goes on after it. */
export interface CompactionPlan {
  readonly range: readonly HistoryEntry[];
  readonly firstKeptEventId: EventId | undefined;
  readonly windowTokens: number;
}

/** The size of the next request. `overheadTokens` is for the instructions and the tools. */
export function contextTokens({ tokens, surplusTokens }: History, overheadTokens: number): number {
  return tokens + Math.max(overheadTokens, surplusTokens);
}

export function isNearlyFull(
  history: History,
  overheadTokens: number,
  windowTokens: number,
): boolean {
  return contextTokens(history, overheadTokens) > windowTokens * COMPACT_AT;
}

/** Keeps the newest messages, never parting a call from its result. The user's last always stays. */
export function planCompaction(
  { entries }: History,
  windowTokens: number,
): CompactionPlan | undefined {
  let cut = entries.length;
  let keptTokens = 0;
  for (const [index, { message, eventId, tokens }] of [...entries.entries()].reverse()) {
    keptTokens += tokens;
    // The pointer is an event, so the cut cannot fall between two messages of one.
    if (message.role === 'tool' || entries[index - 1]?.eventId === eventId) continue;
    const isLast = cut === entries.length;
    const room = windowTokens * (isLast ? KEEP_LAST_STEP : KEEP_RECENT);
    if (keptTokens > room && !(isLast && message.role === 'user')) break;
    cut = index;
  }
  const range = entries.slice(0, cut);
  const isOnlySummary = range.length === 1 && range[0]?.isSummary === true;
  if (
    isOnlySummary ||
    tokensOf(range) < Math.max(MIN_RANGE_TOKENS, windowTokens * WORTH_SUMMARISING)
  )
    return undefined;
  return { range, firstKeptEventId: entries[cut]?.eventId, windowTokens };
}
