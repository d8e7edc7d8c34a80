import { existsSync, realpathSync } from 'node:fs';

/** A path with no link in it. One that leads nowhere stays as it is. */
export const realPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : path;
