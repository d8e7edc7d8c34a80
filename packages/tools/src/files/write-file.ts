import { defineTool } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from '../services.ts';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file in the workspace, with its folders, or replace all of its content.',
  input: z.strictObject({ path: z.string().min(1), content: z.string() }),
  effect: 'write',
  origin: 'builtin',
  footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  async execute({ path, content }, call) {
    await serviceOf(call, 'workspace').write(path, content);
    return `Wrote ${Buffer.byteLength(content)} bytes to ${path}.`;
  },
});
