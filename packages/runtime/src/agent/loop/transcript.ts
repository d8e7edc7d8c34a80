import { clip } from '@tollgate/toolset/internal';
import { BYTES_PER_TOKEN } from '@tollgate/types/internal';
import { estimateTokens } from '../../state/history.ts';
import type { HistoryEntry } from '../../state/history.ts';

const MIN_LINE_CHARACTERS = 60;

function lineOf({ message }: HistoryEntry): string {
  if (message.role === 'user') return `User: ${message.text}`;
  if (message.role === 'tool') return `Result of ${message.tool}: ${message.text}`;
  const pieces = message.parts.flatMap((part) => {
    if (part.type === 'tool_call') return `[Called ${part.name} with ${part.arguments}]`;
    return part.type === 'text' ? part.text : [];
  });
  return `Agent: ${pieces.join(' ')}`;
}

/** Both ends stay, since a user's own words come after the text that they quote. */
function withoutMiddle(line: string, maxTokens: number): string {
  let text = line;
  for (let end = Math.floor(maxTokens * BYTES_PER_TOKEN); estimateTokens(text) > maxTokens;) {
    end = Math.floor(end * 0.8);
    text = `${line.slice(0, end)} … ${line.slice(Math.max(end, line.length - end))}`;
  }
  return text.toWellFormed();
}

/** As many messages from the start of a range as fit into `maxTokens`, and at least one. */
export function firstPage(
  range: readonly HistoryEntry[],
  maxTokens: number,
): { readonly text: string; readonly entries: readonly HistoryEntry[] } {
  const lines: string[] = [];
  let room = maxTokens;
  for (const entry of range) {
    const line = withoutMiddle(lineOf(entry), maxTokens);
    room -= estimateTokens(line);
    if (room < 0) break;
    lines.push(line);
  }
  return { text: lines.join('\n'), entries: range.slice(0, lines.length) };
}

/**
 * A range as text of at most `maxTokens`. The longest messages are shortened first. If that is not
 * enough, the middle goes: the first message holds the task, and the last ones where it stands.
 */
export function abridged(range: readonly HistoryEntry[], maxTokens: number): string {
  const whole = range.map(lineOf);
  const fits = (lines: readonly string[]): boolean => estimateTokens(lines.join('\n')) <= maxTokens;
  let width = Math.floor(maxTokens * BYTES_PER_TOKEN);
  const shortened = (): string[] =>
    whole.map((line, index) => clip(line, index === 0 ? width * 4 : width));
  while (width > MIN_LINE_CHARACTERS && !fits(shortened())) width = Math.floor(width * 0.8);

  const [first = '', ...rest] = shortened();
  let lines = [first, ...rest];
  for (let kept = rest.length; kept > 0 && !fits(lines);) {
    kept = Math.floor(kept * 0.8);
    lines = [first, `[${rest.length - kept} messages left out]`, ...rest.slice(rest.length - kept)];
  }
  // One character can take three bytes.
  return fits(lines)
    ? lines.join('\n')
    : clip(first, Math.floor((maxTokens * BYTES_PER_TOKEN) / 3));
}
