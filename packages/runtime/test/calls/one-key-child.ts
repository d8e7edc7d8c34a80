import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { serveCalls } from './caller.ts';

serveCalls(sqliteJournal('journal.db'), 'ledger');
