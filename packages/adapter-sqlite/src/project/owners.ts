import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { TollgateError } from '@tollgate/types';
import { z } from 'zod';
import { ensurePrivateFolder } from '../private-folder.ts';
import { hasJournal } from './folders.ts';
import type { Project } from './project.ts';

const Owner = z.object({
  v: z.literal(1),
  path: z.string(),
  folder: z.string(),
  /** The folder's, which a rename keeps. It only suggests where a project went. */
  inode: z.string().optional(),
});

/** The project that a data folder belongs to. */
export type Owner = z.infer<typeof Owner>;

/** A folder with a journal. One that projects have shared has no owner. */
export interface DataFolder {
  readonly path: string;
  readonly owner?: Owner;
}

const ownerFile = (dataDir: string): string => join(dataDir, 'project.json');
const projectsIn = (root: string): string => join(root, 'projects');

export const inodeOf = ({ folder }: Project): string | undefined =>
  fs.statSync(folder, { bigint: true, throwIfNoEntry: false })?.ino.toString();

export const hasProjects = (root: string): boolean => fs.existsSync(projectsIn(root));

export function subfolderOf(root: string, { path }: Project): string {
  const name = basename(path)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40);
  return join(projectsIn(root), `${name}-${hash('sha256', path).slice(0, 16)}`);
}

export function ownerOf(dataDir: string): Owner | undefined {
  const file = ownerFile(dataDir);
  if (!fs.existsSync(file)) return undefined;
  try {
    return Owner.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch (cause) {
    const message = `${file} cannot be read; delete it, and run a command in its project.`;
    throw new TollgateError('configuration_invalid', message, { cause });
  }
}

/** Gives a folder to a project, unless it has an owner. Of projects that race, one gets it. */
export function recordOwner(dataDir: string, project: Project): void {
  if (ownerOf(dataDir)) return;
  const owner: Owner = { v: 1, ...project, inode: inodeOf(project) };
  const draft = `${ownerFile(dataDir)}.${process.pid}`;
  ensurePrivateFolder(dataDir, [basename(ownerFile(dataDir))]);
  try {
    fs.writeFileSync(draft, JSON.stringify(owner), { mode: 0o600, flush: true });
    fs.linkSync(draft, ownerFile(dataDir));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export const forgetOwner = (dataDir: string): void =>
  fs.rmSync(ownerFile(dataDir), { force: true });

/** The data folders under a root, and the root itself if it is one. */
export function foldersIn(root: string): DataFolder[] {
  const names = hasProjects(root) ? fs.readdirSync(projectsIn(root)) : [];
  return [root, ...names.map((name) => join(projectsIn(root), name))]
    .map((path) => ({ path, owner: ownerOf(path) }))
    .filter(({ path, owner }) => owner !== undefined || (path === root && hasJournal(root)));
}
