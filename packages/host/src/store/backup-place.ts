import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { dataFolders } from '../data-folder.ts';
import type { HostOptions } from '../options.ts';

/** Where a file or a folder is, or would be made. */
const placeOf = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : join(placeOf(dirname(path)), basename(path));

/** Whether one path is or leads into the other, through links too. */
export const holds = (outer: string, inner: string): boolean =>
  join(placeOf(inner), sep).startsWith(join(placeOf(outer), sep));

/** Why no backup may be kept at a path, as the end of a sentence. */
export const problemWithPlace = (path: string, options: HostOptions): string | undefined =>
  dataFolders(options).some((data) => holds(data, path))
    ? 'must lie outside the data folder, in which an erasure leaves no copy.'
    : undefined;
