import { describeOneTotal } from './one-total.ts';

describeOneTotal('SQLite', new URL('one-total-child.ts', import.meta.url));
