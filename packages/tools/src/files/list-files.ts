import { defineTool, toolResult } from '@tollgate/toolset';
import picomatch from 'picomatch';
import { z } from 'zod';
import { serviceOf } from '../services.ts';

export const listFiles = defineTool({
  name: 'list_files',
  description: 'List the files under a folder of the workspace.',
  input: z.strictObject({ path: z.string().optional(), glob: z.string().min(1).optional() }),
  effect: 'read',
  origin: 'builtin',
  footprint: ({ path = '.' }) => ({ reads: [`file:${path}`] }),
  async execute({ path = '.', glob }, call) {
    const extent = { recursive: true, maxEntries: 1000 };
    const { entries, truncated } = await serviceOf(call, 'workspace').list(path, extent);
    const matches = picomatch(glob ?? '**', { dot: true, basename: !glob?.includes('/') });
    const files = entries.filter((entry) => entry.kind !== 'folder' && matches(entry.path));
    return toolResult(files.map((entry) => entry.path).join('\n') || 'No files.', {
      followUp: truncated ? 'There are more. List one folder at a time.' : undefined,
    });
  },
});
