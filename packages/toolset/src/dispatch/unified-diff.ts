import type { StructuredPatchHunk } from 'diff';

const CONTEXT_LINES = 3;
/** Past either of these, the whole of one text is shown as removed and the other as added. */
const MAX_EDITS = 2000;
const MAX_SEARCH_MS = 1000;

/** A text before a change, and after it. */
type Sides = readonly string[];

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

function wholeReplacement([before = '', after = '']: Sides): StructuredPatchHunk {
  const [removed, added] = [linesOf(before), linesOf(after)];
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

/**
 * The hunks of a unified diff. The real texts are compared, so that a changed secret is a changed
 * line. Each line is then taken from `shown`, which holds the same lines with their secrets redacted.
 */
export async function unifiedDiff(real: Sides, shown: Sides, isPart: boolean): Promise<string> {
  const [before = '', after = ''] = real;
  if (before === after) return '';
  // Most processes never ask anyone.
  const { structuredPatch } = await import('diff');
  const patch =
    before && after
      ? structuredPatch('', '', before, after, '', '', {
          context: isPart ? before.length + after.length : CONTEXT_LINES,
          maxEditLength: MAX_EDITS,
          timeout: MAX_SEARCH_MS,
        })
      : undefined;
  const [oldShown = [], newShown = []] = shown.map(linesOf);

  function textOf({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
    const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`;
    let text = `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n`;
    let [oldAt, newAt] = [oldStart - 1, newStart - 1];
    for (const line of lines) {
      const mark = line.charAt(0);
      if (mark === '\\') text += `${line}\n`;
      else text += `${mark}${(mark === '+' ? newShown[newAt] : oldShown[oldAt]) ?? ''}\n`;
      if (mark === ' ' || mark === '-') oldAt++;
      if (mark === ' ' || mark === '+') newAt++;
    }
    return text;
  }
  return (patch?.hunks ?? [wholeReplacement(real)]).map(textOf).join('');
}
