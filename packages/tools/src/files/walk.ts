import { posix } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import type { Listing } from '@tollgate/ports';
import type { HandlerContext } from '@tollgate/toolset';
import type { WorkspaceService } from '@tollgate/toolset/internal';
import type { Footprint } from '@tollgate/types';
import picomatch from 'picomatch';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { unlessTooComplex } from '../too-complex.ts';
import { IgnoreRules, isOutOfReach } from './gitignore.ts';
import { counted, shownPath } from './text.ts';

type Entry = Listing['entries'][number];

const LEVEL = { recursive: false, maxEntries: 100_000 };
const MAX_WALK_MS = 60_000;
const FOLDERS_AT_ONCE = 16;
const NAMES_AT_ONCE = 500;
/** Web frameworks have folders such as `(auth)`, which picomatch would take for a group. */
const NAME_IN_PARENTHESES = /(?<![!@*+?\\])\(([^()|]*)\)/g;
const SLOW_GLOB = 'That glob takes too long to match. Use one with fewer wildcards.';

/** The arguments that choose files. */
export const SELECTION = {
  path: z.string().optional().describe('A folder or file; by default the whole workspace'),
  glob: z.string().max(500).optional().describe('Such as *.ts or src/**/*.{js,json}'),
};

interface Selection {
  readonly path?: string;
  readonly glob?: string;
}

/** A walk that starts below the root also reads what it may of the .gitignore files above it. */
export const footprintOfWalk = ({ path = '.' }: Selection): Partial<Footprint> => ({
  reads: path === '.' || path === '' ? ['file:.'] : [`file:${path}`, '*'],
});

/** A glob without a slash is for a name. One with a slash is from the start, or from the root. */
function globMatcher(glob: string, start: string): (path: string) => boolean {
  const pattern = glob.replace(NAME_IN_PARENTHESES, '\\($1\\)');
  const matches = unlessTooComplex(SLOW_GLOB, () => picomatch(pattern, { dot: true }));
  if (!glob.includes('/')) return (path) => matches(posix.basename(path));
  return (path) => matches(path) || (start !== '.' && matches(path.slice(start.length + 1)));
}

/** The files and links that a call selects, less those that git would ignore. */
export class Walk {
  /** Whether a limit left part of the tree unseen. */
  isPartial = false;
  /** The folders directly under the start. */
  topFolders: readonly string[] = [];
  readonly #closedFolders: string[] = [];
  #withheld = 0;
  readonly #workspace: WorkspaceService;
  readonly #start: string;
  #matches: ((path: string) => boolean) | undefined;
  readonly #deadline = performance.now() + MAX_WALK_MS;

  constructor(call: HandlerContext, { glob }: Selection) {
    this.#workspace = serviceOf(call, 'workspace');
    // The footprint has the path's one spelling.
    const start = call.footprint.reads.find((resource) => resource.startsWith('file:'));
    this.#start = start?.slice('file:'.length) ?? '.';
    this.#matches = glob ? globMatcher(glob, this.#start) : undefined;
  }

  /** Yields at most `size` at a time: each folder's own files, and then its subfolders'. */
  async *batches(size: number): AsyncGenerator<readonly Entry[]> {
    let waiting: readonly Entry[] = [];
    for await (const files of this.#selected()) {
      for (waiting = waiting.concat(files); waiting.length >= size; waiting = waiting.slice(size)) {
        if (this.#isLate()) return;
        yield waiting.slice(0, size);
      }
    }
    if (waiting.length > 0) yield waiting;
  }

  #isLate(): boolean {
    const isLate = performance.now() > this.#deadline;
    this.isPartial ||= isLate;
    return isLate;
  }

  /** Each time limit starts a thread, so the glob gets the files of many folders at once. */
  async *#selected(): AsyncGenerator<readonly Entry[]> {
    let unmatched: readonly Entry[] = [];
    for await (const files of this.#fromStart()) {
      unmatched = unmatched.concat(files);
      if (unmatched.length < NAMES_AT_ONCE) continue;
      yield this.#matching(unmatched);
      unmatched = [];
    }
    yield this.#matching(unmatched);
  }

  #matching(files: readonly Entry[]): readonly Entry[] {
    const matches = this.#matches;
    if (!matches) return files;
    return unlessTooComplex(SLOW_GLOB, () => files.filter(({ path }) => matches(path)));
  }

  async *#fromStart(): AsyncGenerator<readonly Entry[]> {
    let listing: Listing;
    try {
      listing = await this.#workspace.list(this.#start, LEVEL);
    } catch (error) {
      if (!(error instanceof PortFailure && error.kind === 'invalid')) throw error;
      // It is not a folder. This fails unless it is a file, which is then taken whatever the glob.
      await this.#workspace.read(this.#start, { maxBytes: 0 });
      this.#matches = undefined;
      yield [{ path: this.#start, kind: 'file' }];
      return;
    }
    let rules = new IgnoreRules();
    const names = this.#start === '.' ? [] : this.#start.split('/');
    for (const depth of names.keys()) {
      rules = await rules.enter(this.#workspace, names.slice(0, depth).join('/') || '.', true);
    }
    yield* this.#under(this.#start, listing, rules);
  }

  async *#under(
    folder: string,
    { entries, truncated, withheld = 0 }: Listing,
    outer: IgnoreRules,
  ): AsyncGenerator<readonly Entry[]> {
    this.isPartial ||= truncated;
    this.#withheld += withheld;
    const hasOwn = entries.some(({ path }) => posix.basename(path) === '.gitignore');
    const rules = await outer.enter(this.#workspace, folder, hasOwn);
    const kept = rules.keep(entries.filter(({ path }) => posix.basename(path) !== '.git'));
    const files = kept.filter(({ kind }) => kind !== 'folder');
    const folders = kept.filter(({ kind }) => kind === 'folder').map(({ path }) => path);
    if (folder === this.#start) this.topFolders = folders;
    yield files;

    for (let index = 0; index < folders.length; index += FOLDERS_AT_ONCE) {
      if (this.#isLate()) return;
      const group = folders.slice(index, index + FOLDERS_AT_ONCE);
      for (const { path, listing } of await Promise.all(group.map((path) => this.#open(path)))) {
        if (listing) yield* this.#under(path, listing, rules);
        else this.#closedFolders.push(path);
      }
    }
  }

  async #open(path: string): Promise<{ readonly path: string; readonly listing?: Listing }> {
    try {
      return { path, listing: await this.#workspace.list(path, LEVEL) };
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
      return { path };
    }
  }

  /** Says what was passed over, if anything was. */
  noteOnClosed(): string {
    const [first] = this.#closedFolders;
    const notes = [
      first !== undefined &&
        `Use a command to look into ${counted(this.#closedFolders.length, 'folder')} that could not be opened, such as ${shownPath(first)}.`,
      this.#withheld > 0 &&
        `This leaves out ${counted(this.#withheld, 'protected path')}, such as secrets; ask the user if you need one.`,
    ];
    return notes.filter(Boolean).join(' ');
  }
}
