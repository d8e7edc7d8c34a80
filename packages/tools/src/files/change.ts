import { createHash } from 'node:crypto';
import { PortFailure } from '@tollgate/ports';
import type { HandlerContext, Reconciliation, WorkspaceService } from '@tollgate/toolset';
import { TollgateError } from '@tollgate/types';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { chunksOf } from './chunks.ts';

const ABSENT = 'absent';
const UNREADABLE = 'unreadable';

/** A write that is about to be made: the file's hashes on either side of it, and its result. */
const Change = z.object({ before: z.string(), after: z.string(), result: z.string() });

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

/** The writes of this process that are under way, by the file as its footprint names it. */
const writing = new Map<string, Promise<unknown>>();

/** Keeps another session's write from coming between a look at a file and the write that follows. */
export async function alone<Value>(
  call: HandlerContext,
  work: () => Promise<Value>,
): Promise<Value> {
  const file = call.footprint.writes.join();
  const done = (writing.get(file) ?? Promise.resolve()).then(work, work);
  writing.set(file, done);
  try {
    return await done;
  } finally {
    if (writing.get(file) === done) writing.delete(file);
  }
}

/** Throws if a person approved the call for other contents than these. */
export function assertAsApproved({ basis }: HandlerContext, before: string): void {
  if (basis === undefined || basis === before || before === UNREADABLE) return;
  throw new TollgateError(
    'file_changed',
    'The file has changed since this call was approved, so nothing was written. Read it again.',
  );
}

/** Writes a file, once there is a durable note from which `reconcileChange` can judge it. */
export async function applyChange(
  call: HandlerContext,
  change: { path: string; before: string; bytes: Uint8Array; result: string },
): Promise<string> {
  const { path, before, bytes, result } = change;
  await call.observations.record({ before, after: hashOf(bytes), result });
  await serviceOf(call, 'workspace').write(path, bytes);
  return result;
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
  const { before, after, result } = Change.parse(note);
  const now = await stateOf(serviceOf(call, 'workspace'), path);
  if (now === after) return { outcome: 'happened', result };
  return { outcome: now === before && now !== UNREADABLE ? 'not_happened' : 'unknown' };
}
