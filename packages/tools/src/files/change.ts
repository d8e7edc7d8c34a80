import { createHash } from 'node:crypto';
import { PortFailure } from '@tollgate/ports';
import { toolResult } from '@tollgate/toolset';
import type { HandlerContext, Reconciliation, ToolReport } from '@tollgate/toolset';
import type { WorkspaceService } from '@tollgate/toolset/internal';
import type { Sighting } from '@tollgate/types';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { chunksOf } from './chunks.ts';

/** The states of a file that has no hash. */
export const ABSENT = 'absent';
export const UNREADABLE = 'unreadable';

/** A write that is about to be made: the file's hashes on either side of it, and its result. */
const Change = z.object({
  before: z.string(),
  after: z.string(),
  result: z.string(),
  isEdit: z.boolean().optional(),
});

/** The SHA-256 of a content, in hex. */
export const hashOf = (bytes: Uint8Array): string =>
  createHash('sha256').update(bytes).digest('hex');

/** The hash of a file, or why it has none. A call may be allowed to write what it cannot read. */
export async function stateOf(workspace: WorkspaceService, path: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of chunksOf(workspace, path)) hash.update(chunk);
  } catch (error) {
    if (!(error instanceof PortFailure)) throw error;
    return error.kind === 'not_found' ? ABSENT : UNREADABLE;
  }
  return hash.digest('hex');
}

/** Whether the workspace refused a write because the file was no longer as expected. */
const isOvertaken = (error: unknown): boolean =>
  error instanceof PortFailure && error.code === 'file_changed';

/** The model knows what it wrote. It knows the outcome of an edit if it knew the file before. */
function sightingOf({ footprint }: HandlerContext, change: z.infer<typeof Change>): Sighting {
  const base = change.isEdit ? change.before : undefined;
  return { resource: footprint.writes.join(), version: change.after, base };
}

/**
 * Writes a file, once there is a durable note from which `reconcileChange` can judge it. It gives
 * nothing, and has written nothing, if the file is no longer in the `expected` state.
 */
export async function applyChange(
  call: HandlerContext,
  change: {
    path: string;
    before: string;
    bytes: Uint8Array;
    result: string;
    expected?: string;
    isEdit?: true;
  },
): Promise<ToolReport | undefined> {
  const { path, before, bytes, result, expected, isEdit } = change;
  const note = { before, after: hashOf(bytes), result, ...(isEdit && { isEdit }) };
  await call.observations.record(note);
  try {
    const replaces = expected === ABSENT ? null : expected;
    await serviceOf(call, 'workspace').write(path, bytes, { replaces });
  } catch (error) {
    if (isOvertaken(error)) return undefined;
    throw error;
  }
  return toolResult(result, { seen: sightingOf(call, note) });
}

/**
 * A write is atomic, so it left the file with one of two hashes. Any other means that someone else
 * has written since, over the change or in place of it. The text alone could not tell even this
 * much: `old_text` can survive its own replacement, and `new_text` can have been there before.
 */
export async function reconcileChange(
  { path }: { readonly path: string },
  call: HandlerContext,
): Promise<Reconciliation> {
  const note = call.observations.recorded.at(-1);
  if (note === undefined) return { outcome: 'not_happened' };
  const change = Change.parse(note);
  const { before, after, result } = change;
  const now = await stateOf(serviceOf(call, 'workspace'), path);
  if (now === after) return { outcome: 'happened', result, seen: sightingOf(call, change) };
  return { outcome: now === before && now !== UNREADABLE ? 'not_happened' : 'unknown' };
}
