// A search reads files that nobody named, so what it found in withheld ones is taken out afterwards.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PathJudge } from '@tollgate/adapter-local/internal/path-judge';
import type { Json } from '@tollgate/types';
import { replaced, textsIn } from '@tollgate/types/internal';

/** `path:line`, as grep prints a match. Gemini CLI puts a word before the first line of an output. */
const MATCH = /^(?:Output: )?([^\s:\0][^:\0]{0,1000}):/;
/** `path-7-line` and `path-line` are around a match, which `head` may have cut off. */
const AROUND = [/^(?:Output: )?([^\s:\0]{1,1000}?)-\d+-/, /^(?:Output: )?([^\s:\0-]{1,1000})-/];
/** The line that begins a file's part of Gemini CLI's search results, or of a diff. Git quotes a name that is not ASCII. */
const HEADING =
  /^(?:Output: )?(?:File: |diff --cc "?|diff --git "?\w\/(?=.* "?\w\/))(.{1,1000}?)"?(?: "?\w\/.*)?$/;
const AFTER_PART = /^(commit [\da-f]{40}|<\/untrusted_context>)/;

function withheldIn(judge: PathJudge, folders: readonly string[], lines: string[]): string[] {
  const named = (pattern: RegExp): string[] => [
    ...new Set(lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])),
  ];
  const isWithheld = (folder: string, path: string): boolean => {
    try {
      const { refusal, isFolder } = judge.judge(folder, path);
      return refusal !== undefined && !isFolder;
    } catch {
      // No file can have this name, and the other lines must still be screened.
      return false;
    }
  };
  // Any line can look like a match. A diff also shows files that are gone.
  const headed = named(HEADING).filter((path) => folders.some((one) => isWithheld(one, path)));
  const matched = [MATCH, ...AROUND]
    .flatMap(named)
    .filter((path) =>
      folders.some((one) => existsSync(resolve(one, path)) && isWithheld(one, path)),
    );
  return [...new Set([...matched, ...headed])];
}

/** A text without the lines of withheld files, whose paths start at one of `folders`. */
export function screenText(judge: PathJudge, folders: readonly string[], text: string): string {
  const lines = text.split('\n');
  const withheld = withheldIn(judge, folders, lines);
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

/** The same for each text of a result. Nothing, if none has such lines. */
export function screened(
  judge: PathJudge,
  folders: readonly string[],
  response: Json,
): Json | undefined {
  const changes = [...textsIn(response)].flatMap(([path, text]) => {
    const clean = screenText(judge, folders, text);
    return clean === text ? [] : [[path, clean] as const];
  });
  return changes.length > 0 ? replaced(response, changes) : undefined;
}
