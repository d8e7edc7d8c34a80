import { defineTool, toolFailure, toolResult } from '@tollgate/toolset';
import { OUTPUT_LIMITS } from '@tollgate/toolset/internal';
import type { WorkspaceService } from '@tollgate/toolset';
import { z } from 'zod';
import { fit } from '../fit.ts';
import { serviceOf } from '../services.ts';
import { chunksOf } from './chunks.ts';
import { assertText, counted, noteOnLoneCr, textOf } from './text.ts';

const LF = 0x0a;

/** More than a page, even once a BOM and every CR are dropped. */
const WINDOW_BYTES = 2 * OUTPUT_LIMITS.maxBytes + 16;

/** The bytes from the start of line `offset`, and how many lines came before them. */
async function windowAt(
  workspace: WorkspaceService,
  path: string,
  offset: number,
): Promise<{ readonly bytes: Uint8Array; readonly linesBefore: number }> {
  let bytes = Buffer.alloc(0);
  let skipped = 0;
  let isInLine = false;
  for await (const chunk of chunksOf(workspace, path)) {
    let start = 0;
    while (skipped < offset - 1 && start < chunk.length) {
      const end = chunk.indexOf(LF, start);
      isInLine = end < 0;
      start = isInLine ? chunk.length : end + 1;
      if (!isInLine) skipped++;
    }
    bytes = Buffer.concat([bytes, chunk.subarray(start, start + WINDOW_BYTES)]);
    if (bytes.length >= WINDOW_BYTES) break;
  }
  return { bytes, linesBefore: skipped + Number(isInLine) };
}

function restOf(page: string, offset: number): string {
  if (!page.endsWith('\n')) {
    return `Line ${offset} is cut here. See the rest of it with search_files or a command; for any later lines, use offset=${offset + 1}.`;
  }
  const next = offset + page.split('\n').length - 1;
  return `These are lines ${offset} to ${next - 1}. Continue with offset=${next}.`;
}

/** Reads a page of a text file, and names the offset of the next. */
export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file of the workspace, up to 2,000 lines or 50 KiB at a time.',
  input: z.strictObject({
    path: z.string().min(1).describe('Relative to the workspace'),
    offset: z.int().min(1).optional().describe('The first line to read, counted from 1'),
    limit: z.int().min(1).optional().describe('The most lines to read'),
  }),
  effect: 'read',
  origin: 'builtin',
  footprint: ({ path }) => ({ reads: [`file:${path}`] }),
  async execute({ path, offset = 1, limit }, call) {
    const { bytes, linesBefore } = await windowAt(serviceOf(call, 'workspace'), path, offset);
    assertText(bytes);
    const text = textOf(bytes);
    if (text === '' && offset === 1) return toolResult('', { followUp: 'The file is empty.' });
    if (text === '') {
      const problem = `The file has only ${counted(linesBefore, 'line')}. Use a smaller offset.`;
      return toolFailure(problem, { code: 'offset_past_end' });
    }
    const page = fit(text, limit);
    const notes = [
      page.includes('\uFFFD') && '\uFFFD marks bytes that are not UTF-8; edit only around them.',
      noteOnLoneCr(text),
      page.length < text.length && restOf(page, offset),
    ];
    return toolResult(page, { followUp: notes.filter(Boolean).join(' ') });
  },
});
