import { describeOneKey } from './one-key.ts';

describeOneKey('SQLite', new URL('one-key-child.ts', import.meta.url));
