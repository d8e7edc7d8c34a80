import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import type { Dirent } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import type { OperationContext } from '@tollgate/ports';
import { deniedMatcher } from '../boundary.ts';
import type { Protections } from '../boundary.ts';
import { failure, systemCodeOf } from '../failures.ts';

/** Reading folders in slices of this length costs a third of reading them on the thread pool. */
const TURN_MS = 4;

/** A path is bytes only if it is not UTF-8, since no string would then lead to it. */
type HostPath = string | Buffer;
type Entry = Dirent<HostPath>;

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

/** Tests the entries of folders that are not denied themselves. */
function entryMatcher(protections: Protections): (folder: HostPath, entry: Entry) => boolean {
  const isDenied = deniedMatcher(protections);
  if (protections.denied.some((pattern) => /\/./.test(pattern))) {
    return (folder, entry) => isDenied(pathOf(folder, entry).toString(), entry.isDirectory());
  }
  // Without a slash inside a pattern only the name counts, and a large tree repeats its names.
  const answers = new Map<string, boolean>();
  return (_folder, entry) => {
    const name = entry.name.toString();
    const key = entry.isDirectory() ? `${name}/` : name;
    const answer = answers.get(key) ?? isDenied(join(protections.root, name), entry.isDirectory());
    answers.set(key, answer);
    return answer;
  };
}

/** What a command must not open, in the folders that it will see. Links are not followed. */
export async function findDenied(
  operation: OperationContext,
  protections: Protections,
  isSeen: (folder: string) => boolean,
): Promise<string[]> {
  const isDenied = entryMatcher(protections);
  const found: HostPath[] = [];

  function open(folder: HostPath): Entry[] {
    try {
      return entriesOf(folder);
    } catch (error) {
      // A folder that cannot be searched may hold anything, and its owner could open it again.
      if (systemCodeOf(error) === 'EACCES') found.push(folder);
      else if (systemCodeOf(error) !== 'ENOENT') throw error;
      return [];
    }
  }

  const folders: HostPath[] = [protections.root];
  let turnStart = performance.now();
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop()) {
    if (performance.now() - turnStart > TURN_MS) {
      await nextLoopTurn();
      operation.remaining();
      turnStart = performance.now();
    }
    for (const entry of open(folder)) {
      // A socket leads to a process outside, with or without a network.
      if (entry.isSocket() || isDenied(folder, entry)) {
        found.push(pathOf(folder, entry));
      } else if (entry.isDirectory()) {
        const path = pathOf(folder, entry);
        if (isSeen(path.toString())) folders.push(path);
      }
    }
  }
  if (!found.every((path) => typeof path === 'string')) throw failure('sandbox_name_not_utf8');
  return found;
}
