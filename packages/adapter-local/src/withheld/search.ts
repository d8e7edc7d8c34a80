import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import type { OperationContext } from '@tollgate/ports';
import type { Reason } from '../failures.ts';
import { systemCodeOf } from '../failures.ts';
import { identityOf, statIfAllowed } from '../real-path.ts';
import type { Withheld } from './withheld.ts';

/** Reading folders in slices of this length costs a third of reading them on the thread pool. */
const TURN_MS = 4;

/** A withheld folder can be a data set, so only its first folders are searched for hard links. */
const MAX_FOLDERS_FOR_LINKS = 50;

/** A path is bytes only if it is not UTF-8, since no string would then lead to it. */
type HostPath = string | Buffer;
type Entry = Dirent<HostPath>;

/** A path that is withheld, and why. */
export interface Finding {
  readonly path: HostPath;
  readonly reason: Reason;
}

/** Where to search, and for how long. */
export interface Search {
  readonly operation: OperationContext;
  readonly root: string;
  readonly isSeen: (folder: string) => boolean;
}

function entriesOf(folder: HostPath): Entry[] {
  if (typeof folder === 'string') {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes('\uFFFD'))) return entries;
  }
  return readdirSync(Buffer.from(folder), { withFileTypes: true, encoding: 'buffer' });
}

function pathOf(folder: HostPath, { name }: Entry): HostPath {
  if (typeof name === 'string') return join(folder.toString(), name);
  const bytes = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

/** Gives the entries that a judge has a reason against, and enters the other folders, but no link. */
export async function walk(
  { operation, root, isSeen }: Search,
  judgeOf: (folder: HostPath, entries: readonly Entry[]) => (entry: Entry) => Reason | undefined,
): Promise<Finding[]> {
  const found: Finding[] = [];

  function open(folder: HostPath): Entry[] {
    try {
      return entriesOf(folder);
    } catch (error) {
      // A folder that cannot be searched may hold anything, and its owner could open it again.
      if (systemCodeOf(error) === 'EACCES') found.push({ path: folder, reason: 'denied' });
      else if (systemCodeOf(error) !== 'ENOENT') throw error;
      return [];
    }
  }

  const folders: HostPath[] = [root];
  let turnStart = performance.now();
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    if (performance.now() - turnStart > TURN_MS) {
      await nextLoopTurn();
      operation.remaining();
      turnStart = performance.now();
    }
    const entries = open(folder);
    const judge = judgeOf(folder, entries);
    for (const entry of entries) {
      const reason = judge(entry);
      if (reason) {
        found.push({ path: pathOf(folder, entry), reason });
      } else if (entry.isDirectory()) {
        const path = pathOf(folder, entry);
        if (isSeen(path.toString())) folders.push(path);
      }
    }
  }
  return found;
}

/** What is withheld by its name or its contents, and every socket. */
export function findWithheld(search: Search, withheld: Withheld): Promise<Finding[]> {
  return walk(search, (folder, entries) => {
    const names = entries.map(({ name }) => name.toString());
    const judge = withheld.inside(folder.toString(), names);
    // A socket leads to a process outside, with or without a network.
    return (entry) => (entry.isSocket() ? 'denied' : judge(entry.name.toString(), entry));
  });
}

/** The identities of the files at or under `paths` that have another name somewhere. */
export function hardLinked(paths: readonly HostPath[]): Set<string> {
  const identities = new Set<string>();
  for (const start of paths) {
    const waiting = [start];
    let folders = 0;
    for (const path of waiting) {
      const stats = statIfAllowed(path);
      if (stats?.isFile() && stats.nlink > 1n) identities.add(identityOf(stats));
      if (!stats?.isDirectory() || ++folders > MAX_FOLDERS_FOR_LINKS) continue;
      try {
        for (const entry of entriesOf(path)) waiting.push(pathOf(path, entry));
      } catch (error) {
        if (!['EACCES', 'ENOENT'].includes(systemCodeOf(error))) throw error;
      }
    }
  }
  return identities;
}

/** Every name of the files with these identities. It asks after each file, so it is the slow search. */
export async function findLinks(
  search: Search,
  identities: ReadonlySet<string>,
): Promise<Finding[]> {
  if (identities.size === 0) return [];
  return walk(search, (folder) => (entry) => {
    const stats = entry.isFile() ? statIfAllowed(pathOf(folder, entry)) : undefined;
    return stats && identities.has(identityOf(stats)) ? 'secret' : undefined;
  });
}
