import { randomBytes } from 'node:crypto';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isGone, ownHolder } from '../holder.ts';
import { ensurePrivateFolder } from '../private-folder.ts';

const PREFIX = '.tollgate-draft-';
/** Of a process on another boot or machine, only the age of its draft tells that it has ended. */
const ABANDONED_AFTER_MS = 24 * 3_600_000;

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** Removes the drafts that killed processes have left in a folder. They are copies of journals. */
export async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(PREFIX))) {
    const [holder = ''] = name.slice(PREFIX.length).split('-');
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (isGone(holder) || Date.now() - changedAt > ABANDONED_AFTER_MS)
      await remove(join(folder, name));
  }
}

/** Lends an empty private file, from which one rename leads into the folder. */
export async function withDraft<Result>(
  folder: string,
  use: (draft: string) => Promise<Result>,
): Promise<Result> {
  // In a shared folder, some may be another user's.
  await removeAbandonedDrafts(folder).catch(() => undefined);
  const own = join(folder, `${PREFIX}${ownHolder()}-${randomBytes(4).toString('hex')}`);
  try {
    ensurePrivateFolder(own, []);
    const draft = join(own, 'draft');
    writeFileSync(draft, '', { mode: 0o600 });
    return await use(draft);
  } finally {
    await remove(own);
  }
}
