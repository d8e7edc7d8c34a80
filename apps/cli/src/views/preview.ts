import type { Preview } from '@tollgate/types';
import { dim, green, red, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';

const linesOf = (text = ''): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

function coloured(line: string): Line {
  if (line.startsWith('+')) return [green(line)];
  return line.startsWith('-') ? [red(line)] : [dim(line)];
}

/** A tool's own account of a call. Its text is set off, so that it cannot pass for an argument. */
export function previewLines({ text, diff, partial }: Preview): Line[] {
  const changes = linesOf(diff).flatMap((line) => {
    const start = /^@@ -(\d+)/.exec(line)?.[1];
    if (start === undefined) return line;
    return Number(start) > 1 ? `@@ line ${start}` : [];
  });
  const said = linesOf(text).map((line): Line => [dim('> '), partial ? yellow(line) : line]);
  return [...said, ...changes.map(coloured)];
}
