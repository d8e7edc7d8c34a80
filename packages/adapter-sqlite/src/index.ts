export { describeBackup } from './backup/check.ts';
export type { BackupSummary } from './backup/check.ts';
export { restoreJournal } from './backup/restore.ts';
export { backUpJournal } from './backup/take.ts';
export { sqliteJournal } from './journal.ts';
export type { SqliteJournalOptions } from './journal.ts';
export { revokeSigningKey, rotateSigningKey } from './signing-key.ts';
