// A search reads files that nobody named, so what it found in withheld ones is taken out afterwards.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PathJudge } from '@tollgate/adapter-local/internal/path-judge';
import type { Json } from '@tollgate/types';
import { replaced, textsIn } from '@tollgate/types/internal';

/** `path:line`, as grep prints a match. Gemini CLI puts a word before the first line of an output. */
const MATCH = /^(?:Output: )?([^\s:\0][^:\0]{0,1000}):/;
/** The line that begins a file's part of Gemini CLI's search results, or of a diff. */
const HEADING = /^(?:Output: )?(?:File: |diff --git \w\/(?=.* \w\/))(.{1,1000}?)(?: \w\/.*)?$/;
const AFTER_PART = /^(commit [\da-f]{40}|<\/untrusted_context>)/;

function screenText(text: string, isWithheld: (path: string) => boolean): string {
  const lines = text.split('\n');
  const named = lines.flatMap((line) => (HEADING.exec(line) ?? MATCH.exec(line))?.[1] ?? []);
  const withheld = [...new Set(named)].filter(isWithheld);
  if (withheld.length === 0) return text;
  let isInPart = false;
  const kept = lines.filter((line) => {
    const [, heading] = HEADING.exec(line) ?? [];
    if (heading !== undefined || AFTER_PART.test(line)) isInPart = withheld.includes(heading ?? '');
    const bare = line.replace(/^Output: /, '');
    // The lines around a match have `-` in place of `:`.
    return (
      !isInPart &&
      !withheld.some((path) => bare.startsWith(`${path}:`) || bare.startsWith(`${path}-`))
    );
  });
  const note = `[It ran. Tollgate left out the lines of withheld files: ${withheld.join(', ')}.]`;
  return [...kept, note].join('\n');
}

/** A result without the lines of withheld files, whose paths start at one of `folders`. Nothing, if it has none. */
export function screened(
  judge: PathJudge,
  folders: readonly string[],
  response: Json,
): Json | undefined {
  const isWithheld = (path: string): boolean =>
    folders.some((folder) => {
      if (!existsSync(resolve(folder, path))) return false;
      const { refusal, isFolder } = judge.judge(folder, path);
      return refusal !== undefined && !isFolder;
    });
  const changes = [...textsIn(response)].flatMap(([path, text]) => {
    const clean = screenText(text, isWithheld);
    return clean === text ? [] : [[path, clean] as const];
  });
  return changes.length > 0 ? replaced(response, changes) : undefined;
}
