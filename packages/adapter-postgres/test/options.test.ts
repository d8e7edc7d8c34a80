import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { postgresJournal } from '../src/index.ts';
import { settingsOf } from '../src/options.ts';

const valid = { url: 'postgres://user:hunter2@/database?host=/absent', signer: { sign() {} } };

test.each([
  ['url', undefined],
  ['url', 'mysql://user:hunter2@127.0.0.1/database'],
  ['url', 'postgres://user:hunter2#/@127.0.0.1/database'],
  ['signer', undefined],
  ['schema', 'a"; DROP SCHEMA public; --'],
  ['schema', 'Tollgate'],
  ['schema', 'pg_catalog'],
  ['maxConnections', 3],
  ['maxConections', 10],
])('a bad %s (%j) is refused by name, and no password is shown', async (option, value) => {
  const error = await postgresJournal({ ...valid, [option]: value }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'options_invalid', path: [option] });
  expect(inspect(error)).not.toContain('hunter2');
});

test.each(['a@hunter2/b', 'a@hunter2?b', 'a@hunter2#b', '1234/hunter2'])(
  'the password %s must be encoded, or a part of it would pass for the address',
  (password) => {
    const withPassword = (text) => ({
      ...valid,
      url: `postgres://user:${text}@127.0.0.1/database?application_name=a@b`,
    });
    expect(() => settingsOf(withPassword(password))).toThrow(/percent-encoded/);
    const encoded = withPassword(encodeURIComponent(password));
    expect(settingsOf(encoded).url).toBe(encoded.url);
  },
);
