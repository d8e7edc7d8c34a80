import { inspect } from 'node:util';
import { ed25519Signer } from '@tollgate/ports';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { query } from '../../src/index.ts';
import { commit, newKey, newName, open, signer, url } from '../journals.ts';

const urlWith = (parts) => Object.assign(new URL(url), parts).href;

test.each(['read committed', 'serializable'])(
  'many that start at once migrate once, and share the result, by default %s',
  async (isolation) => {
    const name = newName();
    await query(url, `CREATE DATABASE ${name}`);
    await query(url, `ALTER DATABASE ${name} SET default_transaction_isolation = '${isolation}'`);
    const options = { url: urlWith({ pathname: name }) };
    const journals = await Promise.all(Array.from({ length: 8 }, () => open('tollgate', options)));
    const claims = await Promise.allSettled(journals.map((journal) => journal.claim('one')));
    const codes = claims.map(({ reason }) => reason?.code ?? 'claimed');
    expect(codes.sort()).toEqual(['claimed', ...Array(7).fill('session_busy')]);
  },
);

test('a newer format is refused, and stops a process that is running', async () => {
  const schema = newName();
  const journal = await open(schema);
  const claim = await journal.claim('one');
  await query(url, `UPDATE ${schema}.journal SET format = format + 1`);
  const refused = { code: 'journal_format_unsupported', commit: 'not_committed' };
  await expect(open(schema)).rejects.toMatchObject(refused);
  await expect(claim.append(commit(1))).rejects.toMatchObject(refused);
  await expect(journal.index.write([])).rejects.toMatchObject(refused);
});

test.each(['journal', 'events'])("another program's table %s is left alone", async (table) => {
  const schema = newName();
  await query(url, `CREATE SCHEMA ${schema}; CREATE TABLE ${schema}.${table} (theirs text)`);
  await expect(open(schema)).rejects.toMatchObject({ code: 'not_a_journal' });
  const tables = await query(url, 'SELECT tablename FROM pg_tables WHERE schemaname = $1', [
    schema,
  ]);
  expect(tables).toEqual([{ tablename: table }]);
});

test('a process with another key is refused, unless it trusts the first', async () => {
  const schema = newName();
  await open(schema);
  await expect(open(schema, { signer: ed25519Signer(newKey()) })).rejects.toMatchObject({
    code: 'signing_key_mismatch',
  });
  await open(schema, { signer: ed25519Signer(newKey(), await signer.publicKeys()) });
});

test('a role needs no right to create anything once the schema exists', async () => {
  const [schema, role] = [newName(), newName()];
  await query(url, `CREATE ROLE ${role} LOGIN`);
  const options = { url: urlWith({ username: role }) };
  await expect(open(schema, options)).rejects.toMatchObject({ code: 'journal_access_denied' });
  await open(schema);
  await query(
    url,
    `GRANT USAGE ON SCHEMA ${schema} TO ${role};
     GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role};
     GRANT USAGE ON ALL SEQUENCES IN SCHEMA ${schema} TO ${role}`,
  );
  expect(await (await (await open(schema, options)).claim('one')).append(commit(1))).toBe(true);
});

test('a database that cannot hold all text is refused', async () => {
  const name = newName();
  await query(url, `CREATE DATABASE ${name} ENCODING 'LATIN1' TEMPLATE template0`);
  await expect(open('tollgate', { url: urlWith({ pathname: name }) })).rejects.toMatchObject({
    code: 'journal_encoding_unsupported',
  });
});

test('a wrong address has its own code, and its error holds no password', async () => {
  const wrong = {
    journal_unavailable: { port: await getPort({ host: '127.0.0.1' }) },
    journal_not_found: { pathname: 'absent' },
    journal_access_denied: { username: 'stranger' },
  };
  for (const [code, parts] of Object.entries(wrong)) {
    const options = { url: urlWith({ ...parts, password: 'hunter2' }) };
    const error = await open('tollgate', options).catch((thrown) => thrown);
    expect(error.code).toBe(code);
    expect(inspect(error, { depth: null })).not.toContain('hunter2');
  }
});
