export { backUpJournal } from './backup.ts';
export { sqliteJournal } from './journal.ts';
export type { SqliteJournalOptions } from './journal.ts';
export { rotateSigningKey } from './signing-key.ts';
