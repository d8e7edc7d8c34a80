import { describeOneTotal } from '../../../../packages/runtime/test/calls/one-total.ts';
import { key, newName, url } from '../journals.ts';

const child = new URL('one-total-child.ts', import.meta.url);

describeOneTotal('Postgres', child, { url, key, schema: newName() });
