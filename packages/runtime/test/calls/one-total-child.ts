import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { serveLimitedCalls } from './limited-caller.ts';

serveLimitedCalls(sqliteJournal('journal.db'), 'ledger');
