import { posix } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import type { Listing } from '@tollgate/ports';
import type { HandlerContext, WorkspaceService } from '@tollgate/toolset';
import type { Footprint } from '@tollgate/types';
import picomatch from 'picomatch';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { withinTimeLimit } from '../time-limit.ts';
import { IgnoreRules, isOutOfReach } from './gitignore.ts';

type Entry = Listing['entries'][number];

const LEVEL = { recursive: false, maxEntries: 100_000 };
const MAX_WALK_MS = 60_000;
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
  const matches = withinTimeLimit(SLOW_GLOB, () => picomatch(glob, { dot: true }));
  if (!glob.includes('/')) return (path) => matches(posix.basename(path));
  return (path) => matches(path) || (start !== '.' && matches(path.slice(start.length + 1)));
}

/** The files and links that a call selects, less those that git would ignore. */
export class Walk {
  /** Whether a limit left part of the tree unseen. */
  isPartial = false;
  readonly #workspace: WorkspaceService;
  readonly #start: string;
  readonly #matches: ((path: string) => boolean) | undefined;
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
    for await (const files of this.#fromStart()) {
      for (let index = 0; index < files.length; index += size) {
        if (this.#isLate()) return;
        yield files.slice(index, index + size);
      }
    }
  }

  #isLate(): boolean {
    const isLate = performance.now() > this.#deadline;
    this.isPartial ||= isLate;
    return isLate;
  }

  async *#fromStart(): AsyncGenerator<readonly Entry[]> {
    let listing: Listing;
    try {
      listing = await this.#workspace.list(this.#start, LEVEL);
    } catch (error) {
      if (!(error instanceof PortFailure && error.kind === 'invalid')) throw error;
      // It is not a folder. This fails unless it is a file.
      await this.#workspace.read(this.#start, { maxBytes: 0 });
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
    { entries, truncated }: Listing,
    outer: IgnoreRules,
  ): AsyncGenerator<readonly Entry[]> {
    this.isPartial ||= truncated;
    const hasOwn = entries.some(({ path }) => posix.basename(path) === '.gitignore');
    const rules = await outer.enter(this.#workspace, folder, hasOwn);
    const kept = rules.keep(entries.filter(({ path }) => posix.basename(path) !== '.git'));
    const files = kept.filter(({ kind }) => kind !== 'folder');
    const matches = this.#matches;
    yield matches
      ? withinTimeLimit(SLOW_GLOB, () => files.filter(({ path }) => matches(path)))
      : files;

    for (const { path } of kept.filter(({ kind }) => kind === 'folder')) {
      if (this.#isLate()) return;
      const listing = await this.#workspace.list(path, LEVEL).catch((error: unknown) => {
        if (!isOutOfReach(error)) throw error;
        return { entries: [], truncated: false };
      });
      yield* this.#under(path, listing, rules);
    }
  }
}
