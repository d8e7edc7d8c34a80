import type * as Driver from '@photostructure/sqlite';
import { installedPath, loadInstalled } from '@tollgate/types/internal';

const DRIVER = {
  name: '@photostructure/sqlite',
  from: import.meta.url,
  through: ['server', 'host', 'guard', 'gateway', 'adapter-sqlite'].map(
    (owner) => `@tollgate/${owner}`,
  ),
};

let loaded: typeof Driver | undefined;

/** The native addon. It is loaded on first use, so a bundle that opens no SQLite file can lack it. */
export const driver = (): typeof Driver => (loaded ??= loadInstalled(DRIVER) as typeof Driver);

/** Where another thread finds it. */
export const driverPath = (): string => installedPath(DRIVER);
