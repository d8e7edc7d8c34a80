// A rule may name a tool that another process wraps. One that all but names a tool here is a slip.
import type { Rule } from '@tollgate/runtime';
import { alternativesOf, globMatcher } from '@tollgate/toolset/internal';
import { OptionError } from '@tollgate/types/internal';
import { distance } from 'fastest-levenshtein';

const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

const swapped = (name: string, at: number): string =>
  name.slice(0, at) + name.charAt(at + 1) + name.charAt(at) + name.slice(at + 2);

function isNear(written: string, name: string): boolean {
  const [left, right] = [bare(written), bare(name)];
  if (distance(left, right) <= 1 || globMatcher(left)(right)) return true;
  return Array.from(left, (_, at) => swapped(left, at)).includes(right);
}

/** Throws for the first rule that names none of `tools` or `declared`, but nearly one of `tools`. */
export function refuseMisspeltRules(
  rules: readonly Rule[],
  tools: readonly string[],
  declared: readonly string[],
): void {
  for (const [index, { tool = [] }] of rules.entries()) {
    for (const written of [tool].flat().flatMap((glob) => [glob, ...alternativesOf(glob)])) {
      if ([...tools, ...declared].some(globMatcher(written))) continue;
      const meant = tools.find((name) => isNear(written, name));
      if (meant === undefined) continue;
      const problem = `"${written}" names no guarded tool; did you mean "${meant}"? If it is another tool, list it in overrides.`;
      throw new OptionError('policy_invalid', ['policy', index, 'tool'], problem);
    }
  }
}
