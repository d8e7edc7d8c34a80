import { readSessionFile } from '@tollgate/host/internal';
import type { Surroundings } from '@tollgate/host/internal';
import type { WaitingRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { isJsonObject, messageOf } from '@tollgate/types/internal';
import { structuredPatch } from 'diff';
import { dim, green, red, yellow } from '../terminal/line.ts';
import type { Line } from '../terminal/line.ts';

const MAX_COMPARED_BYTES = 1024 * 1024;
const MAX_DIFF_EDITS = 2000;

/** A call as a diff, and the arguments that the diff stands for. */
export interface FileChange {
  readonly lines: readonly Line[];
  readonly covers: readonly string[];
}

const marked = (mark: string, text: string): string[] =>
  text === ''
    ? []
    : text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => mark + line);

function coloured(line: string): Line {
  if (line.startsWith('+')) return [green(line)];
  return line.startsWith('-') ? [red(line)] : [dim(line)];
}

function diffOf(before: string, after: string, context: number): string[] {
  const options = { context, maxEditLength: MAX_DIFF_EDITS };
  const patch = structuredPatch('', '', before, after, '', '', options);
  if (!patch) return [...marked('-', before), ...marked('+', after)];
  return patch.hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines]);
}

async function currentText(
  surroundings: Surroundings,
  sessionId: string,
  path: string,
): Promise<string> {
  const request = { sessionId, path, maxBytes: MAX_COMPARED_BYTES };
  const { bytes, sizeBytes } = await readSessionFile(surroundings, request);
  if (sizeBytes > bytes.length) throw new Error('It is larger than 1 MiB.');
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

async function replacement(before: Promise<string>, content: string): Promise<Line[]> {
  try {
    const diff = diffOf(await before, content, 3);
    return diff.length > 0 ? diff.map(coloured) : [[dim('The file already holds this content.')]];
  } catch (error) {
    const heading =
      error instanceof TollgateError && error.code === 'path_not_found'
        ? dim(content === '' ? 'A new, empty file.' : 'A new file:')
        : yellow(`This replaces whatever is there, which is not shown. ${messageOf(error)}`);
    return [[heading], ...marked('+', content).map(coloured)];
  }
}

/** What a call to a built-in file tool would change. */
export async function fileChange(
  surroundings: Surroundings,
  { tool, args, sessionId }: WaitingRequest,
): Promise<FileChange | undefined> {
  if (!isJsonObject(args) || typeof args.path !== 'string') return undefined;
  const { path, content, old_text: oldText, new_text: newText } = args;
  if (tool === 'write_file' && typeof content === 'string') {
    const lines = await replacement(currentText(surroundings, sessionId, path), content);
    return { lines, covers: ['content'] };
  }
  if (tool === 'edit_file' && typeof oldText === 'string' && typeof newText === 'string') {
    // These are fragments: they have no line numbers, and the file goes on after them.
    const diff = diffOf(`${oldText}\n`, `${newText}\n`, oldText.length + newText.length);
    const lines = diff.filter((line) => !line.startsWith('@@')).map(coloured);
    return lines.length > 0 ? { lines, covers: ['old_text', 'new_text'] } : undefined;
  }
  return undefined;
}
