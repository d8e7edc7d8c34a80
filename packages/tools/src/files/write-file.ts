import { defineTool } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { alone, applyChange, assertAsApproved, reconcileChange, stateOf } from './change.ts';
import { counted, shownPath } from './text.ts';

/** Creates a file, or replaces it atomically. */
export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file in the workspace, with its folders, or replace all of its content.',
  input: z.strictObject({
    path: z
      .string()
      .regex(/[^/]$/, 'must name a file, not a folder')
      .describe('Relative to the workspace'),
    content: z.string(),
  }),
  effect: 'write',
  origin: 'builtin',
  footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  basis: ({ path }, call) => stateOf(serviceOf(call, 'workspace'), path),
  execute: ({ path, content }, call) =>
    alone(call, async () => {
      const bytes = Buffer.from(content);
      const before = await stateOf(serviceOf(call, 'workspace'), path);
      assertAsApproved(call, before);
      const result = `Wrote ${counted(bytes.length, 'byte')} to ${shownPath(path)}.`;
      return applyChange(call, { path, before, bytes, result });
    }),
  reconcile: reconcileChange,
});
