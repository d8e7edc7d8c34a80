export { postgresJournal } from './journal.ts';
export type { PostgresJournalOptions } from './options.ts';
