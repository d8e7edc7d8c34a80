import type { UpgradeStep } from './upgrade.ts';

/**
 * Where a release's manual is broken on purpose: the edit that the changelog tells its users to
 * make. One instruction of the changelog may stand here once for each subject that it mends.
 */
export const UPGRADE_STEPS: readonly UpgradeStep[] = [
  {
    release: '07077ef',
    kind: 'store',
    subject: 'server on SQLite',
    changelog: 'stop the server and run `tollgate adopt --all` in that project',
    replace: ['# Install', '# Install\ntollgate adopt --all'],
  },
];
