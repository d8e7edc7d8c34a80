import '@tollgate/types/internal/bundled-require';
import type { Signer } from '@tollgate/ports';
import { ed25519Verifier, refusal } from '@tollgate/ports/internal';
import pg from 'pg';
import { lengthy } from './connections.ts';
import { failure, stateOf } from './failures.ts';
import type { Settings } from './options.ts';
import { operations } from './sql/format-1/operations.ts';
import { tables } from './sql/format-1/tables.ts';
import { append } from './sql/format-2/append.ts';
import { apply } from './sql/format-2/apply.ts';
import { callKeys } from './sql/format-2/call-keys.ts';
import { charges } from './sql/format-2/charges.ts';
import { claims } from './sql/format-2/claims.ts';
import { entries } from './sql/format-2/entries.ts';
import { grants } from './sql/format-2/grants.ts';
import { log } from './sql/format-2/log.ts';
import { marks } from './sql/format-2/marks.ts';
import { outbox } from './sql/format-2/outbox.ts';
import { search } from './sql/format-2/search.ts';
import { totals } from './sql/format-2/totals.ts';
import { write } from './sql/format-2/write.ts';

/**
 * Each takes the schema from the format before to its own. The tables of one that has shipped never
 * change. Its functions are left out once a later one replaces them, since all run in one transaction.
 */
const MIGRATIONS: readonly ((schema: string) => string)[] = [
  (schema) => tables(schema) + operations(schema),
  (schema) =>
    [
      claims,
      append,
      callKeys,
      totals,
      charges,
      marks,
      log,
      outbox,
      entries,
      search,
      grants,
      apply,
      write,
    ]
      .map((part) => part(schema))
      .join(''),
];

/** The format that this version reads and writes. */
export const FORMAT = MIGRATIONS.length;

const UNDEFINED_TABLE = '42P01';

interface Header {
  readonly format: number;
  readonly first_key_id: string;
}

/**
 * One message, and so one transaction. Whoever gets the lock second finds the work done. It waits for
 * the disk whatever the server's default is, or a crash could take the schema from an open journal.
 */
function migration({ schema: name, signer }: Settings): string {
  const schema = pg.escapeIdentifier(name);
  const steps = MIGRATIONS.map(
    (step, index) => `
      IF stored_format <= ${index} THEN
        EXECUTE ${pg.escapeLiteral(step(schema))};
        UPDATE ${schema}.journal SET format = ${index + 1};
      END IF;`,
  );
  const block = `
    DECLARE
      stored_format integer := 0;
    BEGIN
      -- IF NOT EXISTS would need the right to create a schema even where there is one.
      IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '${name}') THEN
        CREATE SCHEMA ${schema};
      END IF;
      IF EXISTS (SELECT FROM pg_tables WHERE schemaname = '${name}' AND tablename = 'journal') THEN
        SELECT format INTO stored_format FROM ${schema}.journal;
      END IF;
      ${steps.join('')}
      UPDATE ${schema}.journal SET first_key_id = ${pg.escapeLiteral(signer.keyId)}
      WHERE first_key_id IS NULL;
    END`;
  return `
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL synchronous_commit = on;
    SET LOCAL statement_timeout = 0;
    SELECT pg_advisory_xact_lock(hashtextextended('tollgate migration ${name}', 0));
    DO ${pg.escapeLiteral(block)}`;
}

async function readHeader(client: pg.Client, { schema }: Settings): Promise<Header | undefined> {
  try {
    const query = `SELECT format, first_key_id FROM ${pg.escapeIdentifier(schema)}.journal`;
    return (await client.query<Header>(query)).rows[0];
  } catch (error) {
    if (stateOf(error) === UNDEFINED_TABLE) return undefined;
    throw error;
  }
}

async function assertUtf8(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ server_encoding: string }>('SHOW server_encoding');
  const encoding = rows[0]?.server_encoding ?? 'unknown';
  if (encoding === 'UTF8') return;
  const message = `The database's encoding is ${encoding}, which cannot hold all text; create one with ENCODING 'UTF8'.`;
  throw refusal('invalid', 'journal_encoding_unsupported', message);
}

/** A process with a key of its own would write records that no other could verify. */
async function assertTrusted(signer: Signer, keyId: string): Promise<void> {
  const verify = ed25519Verifier(await signer.publicKeys());
  if (verify('', keyId, '') !== 'unknown_key') return;
  const message = `The journal was created with the signing key ${keyId}, and this process has ${signer.keyId}. Give every process the same key; after a rotation, keep the old public key trusted.`;
  throw refusal('invalid', 'signing_key_mismatch', message);
}

/** Creates or migrates the schema. If it is up to date, this only reads. */
export async function prepareSchema(client: pg.Client, settings: Settings): Promise<void> {
  let header = await readHeader(client, settings);
  if (!header || header.format < FORMAT) {
    await assertUtf8(client);
    await client.query(lengthy(migration(settings)));
    header = await readHeader(client, settings);
  }
  if (!header) throw failure('not_a_journal', 'its table "journal" is empty');
  if (header.format > FORMAT) {
    throw failure('journal_format_unsupported', `its format is ${header.format}`);
  }
  await assertTrusted(settings.signer, header.first_key_id);
}
