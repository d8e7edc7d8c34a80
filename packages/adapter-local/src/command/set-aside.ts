import { randomUUID } from 'node:crypto';
import { chmod, lstat, rename } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { statIfPresent } from '../real-path.ts';

const OWNER_ACCESS = 0o700;

/** Renames what is at the end of `names`, or the first link on the way, and gives its new path. */
async function moveAside(
  folder: string,
  [name = '', ...rest]: string[],
): Promise<string | undefined> {
  // The command may have closed the folder behind it.
  const { mode, uid } = await lstat(folder);
  const isClosed = uid === process.getuid?.() && (mode & OWNER_ACCESS) !== OWNER_ACCESS;
  if (isClosed) await chmod(folder, mode | OWNER_ACCESS);
  try {
    const path = join(folder, name);
    const stats = statIfPresent(path);
    if (!stats) return undefined;
    if (rest.length > 0 && !stats.isSymbolicLink()) {
      return stats.isDirectory() ? await moveAside(path, rest) : undefined;
    }
    const aside = `${path}.refused-${randomUUID().slice(0, 8)}`;
    await rename(path, aside);
    return aside;
  } finally {
    if (isClosed) await chmod(folder, mode);
  }
}

/**
 * Renames whatever has appeared at protected paths that were absent before a command, and returns
 * lines that say so. It deletes nothing, since the user may have made the file meanwhile. A
 * placeholder to mount on would be left behind by a crash, and be committed by `git add`.
 */
export async function setAside(
  root: string,
  absent: readonly string[],
  advice = 'Do not try again.',
): Promise<string> {
  let notes = '';
  for (const path of absent.map((hostPath) => relative(root, hostPath))) {
    const aside = await moveAside(root, path.split(sep));
    if (aside === undefined) continue;
    notes += `\n[${path} is protected, so what appeared there is now ${relative(root, aside)}. ${advice}]`;
  }
  return notes;
}
