import { hash, randomUUID } from 'node:crypto';
import { linkSync, readFileSync, renameSync } from 'node:fs';
import type { BigIntStats } from 'node:fs';
import { access, constants, mkdir, open, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import type { OperationContext } from '@tollgate/ports';
import { failure, systemCodeOf } from './failures.ts';
import { assertRegularFile } from './read.ts';
import { statIfPresent } from './real-path.ts';

const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

const changed = (): PortFailure =>
  new PortFailure({
    kind: 'conflict',
    code: 'file_changed',
    message: 'The file is no longer as it was, so nothing was written; read it again.',
    commit: 'not_committed',
  });

/** Whether a file has this hash, and was not touched while that was worked out. */
function hasHash(hostPath: string, sha256: string): boolean {
  const first = statIfPresent(hostPath);
  if (!first?.isFile() || first.size > MAX_COMPARED_BYTES) return false;
  if (hash('sha256', readFileSync(hostPath)) !== sha256) return false;
  const last = statIfPresent(hostPath);
  return last?.ino === first.ino && last.size === first.size && last.ctimeNs === first.ctimeNs;
}

/** Unlike a rename, a link fails if the name is taken. */
function create(draft: string, hostPath: string): void {
  try {
    linkSync(draft, hostPath);
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST' || statIfPresent(hostPath)) throw changed();
    // Some file systems have no hard links.
    renameSync(draft, hostPath);
  }
}

/**
 * No file system compares and renames in one step. This is synchronous, so that nothing of this
 * process comes between the two, and another process has only the time between two system calls.
 */
function putInPlace(draft: string, hostPath: string, replaces: string | null | undefined): void {
  if (replaces === null) return create(draft, hostPath);
  if (replaces !== undefined && !hasHash(hostPath, replaces)) throw changed();
  renameSync(draft, hostPath);
}

/**
 * Replaces the file at a real path atomically and durably. `write-file-atomic` would not do: it
 * takes a short write on a full disk for success, and does not sync the folder.
 */
export async function replaceFile(
  operation: OperationContext,
  hostPath: string,
  bytes: Uint8Array,
  replaces?: string | null,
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
    putInPlace(draft, hostPath, replaces);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
  try {
    if (replaces === null) await rm(draft, { force: true });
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
