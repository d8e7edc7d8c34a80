import { defineTool, OUTPUT_LIMITS, toolFailure, toolResult } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from '../services.ts';

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file of the workspace, up to 2,000 lines or 50 KiB at a time.',
  input: z.strictObject({
    path: z.string().min(1),
    offset: z.int().min(1).optional().describe('The first line to read, counted from 1'),
    limit: z.int().min(1).optional().describe('The most lines to read'),
  }),
  effect: 'read',
  origin: 'builtin',
  footprint: ({ path }) => ({ reads: [`file:${path}`] }),
  async execute({ path, offset = 1, limit = OUTPUT_LIMITS.maxLines }, call) {
    const { bytes } = await serviceOf(call, 'workspace').read(path, { maxBytes: 2 ** 24 });
    if (bytes.includes(0)) return toolFailure('That file is not text.', { code: 'not_text' });
    const lines = new TextDecoder().decode(bytes).split(/(?<=\n)/);
    const end = offset - 1 + Math.min(limit, OUTPUT_LIMITS.maxLines);
    const followUp = end < lines.length ? `Continue with offset=${end + 1}.` : undefined;
    return toolResult(lines.slice(offset - 1, end).join(''), { followUp });
  },
});
