import type { UpgradeStep } from './upgrade.ts';

const givesJournal = (subject: string, factory: string): UpgradeStep => ({
  release: '07077ef',
  kind: 'program',
  subject,
  changelog: 'To upgrade, pass `journal`: `sqliteJournal(path)`, or `memoryJournal()` in a test.',
  replace: [
    `${factory}({`,
    `${factory}({ journal: (await import('@tollgate/runtime')).memoryJournal(),`,
  ],
});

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
  givesJournal('packages/runtime/README.md:6', 'createRuntime'),
  givesJournal('packages/adapter-mcp/README.md:5', 'createRuntime'),
  givesJournal('packages/automations/README.md:6', 'createAutomations'),
];
