// Git needs more than the folder that a command works in: the repository's data, which a subfolder
// or a linked worktree has elsewhere, and something in the place of each file that it tracks.

import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { foldersAbove, isUnder, isWithin, statIfAllowed } from '../real-path.ts';
import { commonFolderOf, gitFolderOf, settingsIn } from '../unsandboxed/git-settings.ts';
import { follow } from '../unsandboxed/unsandboxed.ts';
import { gitSettingsAt, headOf } from '../withheld/contents.ts';
import type { Protections } from '../withheld/withheld.ts';
import { trackedAmong } from './repositories.ts';

/** These hold for the folders below them too. */
const RULE_FILES = ['.gitignore', '.gitattributes'];

/** The files that git has checked out around a workspace. All are real host paths. */
export interface Checkout {
  readonly top: string;
  /** The git folder with its index. */
  readonly own: string;
  /** The one with the objects and branches. Only a linked worktree's differs. */
  readonly common: string;
}

const realOf = (path: string): string => follow(path).real ?? path;

/** The checkout that a worktree's or a submodule's git folder says that it belongs to. */
function checkoutNamedBy(own: string): string | undefined {
  const gitFile = headOf(join(own, 'gitdir')).trim();
  if (gitFile !== '') return dirname(realOf(resolve(own, gitFile)));
  const settings = settingsIn(gitSettingsAt(join(own, 'config'))).join('\n');
  const [, worktree] = /^core\.worktree = (.+)/m.exec(settings) ?? [];
  return worktree && realOf(resolve(own, worktree));
}

/** A `.git` file can name any folder, so it is believed only if that folder names it back. */
function isGenuine({ top, own, common }: Checkout): boolean {
  if (Number(statIfAllowed(common)?.uid) !== process.getuid?.()) return false;
  if (own === join(top, '.git')) return common === own;
  const isInCommon = common === own || dirname(own) === join(common, 'worktrees');
  return isInCommon && !isWithin(common, top) && checkoutNamedBy(own) === top;
}

function isIgnored(root: string, { top, common }: Checkout): boolean {
  const ignores = (file: string, folder: string): boolean =>
    ignore({ allowRelativePaths: true })
      .add(gitSettingsAt(file))
      .ignores(`${relative(folder, root)}/`);
  const folders = foldersAbove(root).filter((folder) => isWithin(top, folder));
  return (
    ignores(join(common, 'info/exclude'), top) ||
    folders.some((folder) => ignores(join(folder, '.gitignore'), folder))
  );
}

/**
 * The checkout that a workspace is, or is a part of. Folders that an application makes for its tenants
 * must share nothing, so a repository further up counts only if it tracks a file of the workspace. One
 * that keeps a home folder's settings never does. The search ends where a `.git` is, or would be, hidden.
 */
export function checkoutOf({ root, hidden }: Protections): Checkout | undefined {
  const isHidden = (folder: string): boolean => isUnder(hidden.map(realOf), join(folder, '.git'));
  const top = [root, ...foldersAbove(root)].find(
    (folder) => isHidden(folder) || statIfAllowed(join(folder, '.git')),
  );
  if (top === undefined || isHidden(top)) return undefined;
  const own = realOf(gitFolderOf(top));
  const checkout = { top, own, common: realOf(commonFolderOf(own)) };
  if (top === root && isWithin(root, own) && isWithin(root, checkout.common)) return checkout;
  if (!existsSync(join(own, 'HEAD')) || !isGenuine(checkout)) return undefined;
  if (top === root) return checkout;
  const isMachineWide = top === dirname(top) || top === realOf(homedir());
  const isTracked = trackedAmong([relative(top, root)], own).length > 0;
  return isTracked && !isMachineWide && !isIgnored(root, checkout) ? checkout : undefined;
}

/** The git folders of the worktrees that a command cannot see, which git would prune as gone. */
export function otherWorktrees({ own, common }: Checkout, visible: readonly string[]): string[] {
  const all = join(common, 'worktrees');
  if (!statIfAllowed(all)?.isDirectory()) return [];
  return readdirSync(all, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(all, name))
    .filter((folder) => folder !== own && !isUnder(visible, checkoutNamedBy(folder) ?? folder));
}

/** What git needs of a checkout beyond the visible paths: files to read, and tracked paths to find. */
export function restOf(
  { top, own }: Checkout,
  visible: readonly string[],
): { readonly files: string[]; readonly tracked: string[] } {
  const folders = [...new Set([top, ...visible.flatMap(foldersAbove)])].filter(
    (folder) => isWithin(top, folder) && !isUnder(visible, folder),
  );
  const rest = folders
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => !visible.some((scope) => isWithin(path, scope)));
  const files = rest.filter(
    (path) => ['.git', ...RULE_FILES].includes(basename(path)) && statIfAllowed(path)?.isFile(),
  );
  const others = rest.filter((path) => !files.includes(path)).map((path) => relative(top, path));
  return { files, tracked: trackedAmong(others, own).map((path) => join(top, path)) };
}
