import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { messageOf } from '@tollgate/types/internal';

const require = createRequire(import.meta.url);

const MAX_KEPT_PATTERNS = 256;

const kept = new Map<string, Re2.RE2JS>();

/** The engine is slow to load and most policies have no pattern, so it is loaded on demand. */
export const loadPatternEngine = (): typeof Re2 => require('re2js') as typeof Re2;

function compiled(pattern: string): Re2.RE2JS {
  try {
    return loadPatternEngine().RE2JS.compile(pattern);
  } catch (cause) {
    throw new Error(`this is not an RE2 regular expression (${messageOf(cause)})`, { cause });
  }
}

/** Whether an RE2 pattern matches any part of a text. */
export function matches(text: string, pattern: string): boolean {
  const expression = kept.get(pattern) ?? compiled(pattern);
  // Arguments can supply patterns, so there may be any number of them.
  if (kept.size >= MAX_KEPT_PATTERNS) kept.clear();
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
