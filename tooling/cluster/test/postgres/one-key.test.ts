import { describeOneKey } from '../../../../packages/runtime/test/calls/one-key.ts';
import { key, newName, url } from '../journals.ts';

const child = new URL('one-key-child.ts', import.meta.url);

describeOneKey('Postgres', child, { url, key, schema: newName() });
