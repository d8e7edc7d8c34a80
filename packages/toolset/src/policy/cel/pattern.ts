import { messageOf } from '@tollgate/types/internal';
import { RE2JS } from 're2js';

const MAX_KEPT_PATTERNS = 256;

/**
 * Least recently used first. It is no `LRUCache`, since the time limit can stop `matches` at any
 * point, and only a built-in map is never left half changed.
 */
const kept = new Map<string, RE2JS>();

function compiled(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch (cause) {
    throw new Error(`this is not an RE2 regular expression (${messageOf(cause)})`, { cause });
  }
}

/** Whether an RE2 pattern matches any part of a text. */
export function matches(text: string, pattern: string): boolean {
  const expression = kept.get(pattern) ?? compiled(pattern);
  // Arguments can supply patterns, so there may be any number of them.
  const [oldest = ''] = kept.keys();
  if (kept.size >= MAX_KEPT_PATTERNS) kept.delete(oldest);
  // It is not kept while it runs: the time limit could stop it with its tables half built.
  kept.delete(pattern);
  const isMatch = expression.test(text);
  kept.set(pattern, expression);
  return isMatch;
}

/** Throws for a pattern that does not compile, or that cannot be what its author meant. */
export function checkPattern(pattern: string): void {
  if (pattern.includes('\b')) {
    throw new Error("\\b in a plain string is a backspace; write the pattern as r'…'");
  }
  if (/^\/(\^.*\/[a-z]*|.*[^\\]\$\/[a-z]*)$/s.test(pattern)) {
    throw new Error('write a pattern without slashes around it, and with (?i) to ignore case');
  }
  compiled(pattern);
}
