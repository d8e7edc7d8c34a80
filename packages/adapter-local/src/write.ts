import { randomUUID } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { access, constants, mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { OperationContext } from '@tollgate/ports';
import { failure } from './failures.ts';
import { assertRegularFile } from './read.ts';
import { statIfPresent } from './real-path.ts';

/**
 * Replaces the file at a real path atomically and durably. `write-file-atomic` would not do: it
 * takes a short write on a full disk for success, and does not sync the folder.
 */
export async function replaceFile(
  operation: OperationContext,
  hostPath: string,
  bytes: Uint8Array,
): Promise<void> {
  const old = statIfPresent(hostPath);
  if (old) {
    assertRegularFile(old);
    // A rename asks only the folder's permission.
    await access(hostPath, constants.W_OK);
  }
  const folder = dirname(hostPath);
  const firstCreated = await mkdir(folder, { recursive: true });
  const draft = join(folder, `.tollgate-${randomUUID()}.tmp`);
  try {
    await writeDraft(draft, bytes, old);
    operation.remaining();
    await rename(draft, hostPath);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  try {
    await syncFolders(folder, dirname(firstCreated ?? hostPath));
  } catch {
    throw failure('workspace_failed', 'unknown');
  }
}

async function writeDraft(path: string, bytes: Uint8Array, old?: BigIntStats): Promise<void> {
  const file = await open(path, 'wx', old ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (old) {
      // Only root may give a file away. For others it becomes their own, as with any editor.
      await file.chown(Number(old.uid), Number(old.gid)).catch(() => undefined);
      // Without set-user-ID and set-group-ID, which the system too drops from a changed file.
      await file.chmod(Number(old.mode) & 0o777);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Syncs `folder` and its parents, up to and including `last`. */
async function syncFolders(folder: string, last: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
  if (folder.length > last.length) await syncFolders(dirname(folder), last);
}
