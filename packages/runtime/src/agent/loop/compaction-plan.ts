import type { EventId } from '@tollgate/types';
import { COMPACT_AT } from '@tollgate/types/internal';
import { tokensOf, unabridged } from '../../state/history.ts';
import type { History, HistoryEntry } from '../../state/history.ts';

// Shares of the context window.
const KEEP_RECENT = 0.25;
const KEEP_LAST_STEP = 0.5;
const KEEP_USERS_WORDS = 0.15;
/** Summarising less than this gains too little, and would be tried again at every step. */
const WORTH_SUMMARISING = 0.1;
/** Half of this, with the words that introduce a summary, is still shorter than the whole. */
const MIN_RANGE_TOKENS = 200;

/** A fixed range to summarise, and where the history goes on after it. */
export interface CompactionPlan {
  /** With all that an earlier fallback stands in for. */
  readonly range: readonly HistoryEntry[];
  readonly firstKeptEventId: EventId | undefined;
  readonly windowTokens: number;
}

/** The size of the next request. `overheadTokens` is for the instructions and the tools. */
export function contextTokens({ tokens, surplusTokens }: History, overheadTokens: number): number {
  return tokens + Math.max(overheadTokens, surplusTokens);
}

/** Keeps the newest messages, never parting a call from its result. The user's last always stays. */
function cutOf(entries: readonly HistoryEntry[], windowTokens: number): number {
  let cut = entries.length;
  let keptTokens = 0;
  for (const [index, { message, eventId, tokens, isSummary }] of [...entries.entries()].reverse()) {
    if (isSummary) break;
    keptTokens += tokens;
    // The pointer is an event, so the cut cannot fall between two messages of one.
    if (message.role === 'tool' || entries[index - 1]?.eventId === eventId) continue;
    const isLast = cut === entries.length;
    const room = windowTokens * (isLast ? KEEP_LAST_STEP : KEEP_RECENT);
    if (keptTokens > room && !(isLast && message.role === 'user')) break;
    cut = index;
  }
  return cut;
}

const isWorthSummarising = (range: readonly HistoryEntry[], windowTokens: number): boolean =>
  range.at(-1)?.isSummary !== true &&
  tokensOf(range) >= Math.max(MIN_RANGE_TOKENS, windowTokens * WORTH_SUMMARISING);

/** Whether the window is nearly full, or it is time to try again for a summary that failed. */
export function isCompactionDue(
  history: History,
  overheadTokens: number,
  windowTokens: number,
): boolean {
  const { entries, retryAtLength = Infinity } = history;
  if (entries.length >= retryAtLength) return true;
  return (
    contextTokens(history, overheadTokens) > windowTokens * COMPACT_AT &&
    isWorthSummarising(entries.slice(0, cutOf(entries, windowTokens)), windowTokens)
  );
}

export function planCompaction(
  { entries, retryAtLength }: History,
  windowTokens: number,
): CompactionPlan | undefined {
  const cut = cutOf(entries, windowTokens);
  const range = entries.slice(0, cut);
  if (retryAtLength === undefined && !isWorthSummarising(range, windowTokens)) return undefined;
  return { range: unabridged(range), firstKeptEventId: entries[cut]?.eventId, windowTokens };
}

const isUsers = ({ message, isGloss }: HistoryEntry): boolean =>
  message.role === 'user' && !isGloss;

/**
 * The users' messages that stay beside a summary, which may have missed a word that matters. The
 * shortest go first, so that a pasted document does not crowd out a rule.
 */
export function keptBesideSummary({ range, windowTokens }: CompactionPlan): Set<HistoryEntry> {
  let room = Math.min(windowTokens * KEEP_USERS_WORDS, tokensOf(range) / 2);
  const said = range.filter((entry) => isUsers(entry) && !entry.isSummary);
  const kept = new Set<HistoryEntry>();
  for (const entry of said.reverse().sort((left, right) => left.tokens - right.tokens)) {
    room -= entry.tokens;
    if (room < 0) break;
    kept.add(entry);
  }
  return kept;
}

/** With no summary, the last one stays, and so does every user's message that a window can hold. */
export function keptBesideFallback({ range, windowTokens }: CompactionPlan): Set<HistoryEntry> {
  const fits = ({ tokens }: HistoryEntry): boolean => tokens <= windowTokens * COMPACT_AT;
  return new Set(range.filter((entry) => isUsers(entry) && fits(entry)));
}
