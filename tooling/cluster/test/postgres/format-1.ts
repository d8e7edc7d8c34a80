import { readFileSync } from 'node:fs';
import { query } from '../../src/index.ts';
import { newName, signer, url } from '../journals.ts';

const RELEASED = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');

/** An empty schema, as the release made it. */
export async function format1Schema() {
  const schema = newName();
  await query(
    url,
    `CREATE SCHEMA ${schema}; ${RELEASED.replaceAll('SCHEMA_NAME', schema)}
     UPDATE ${schema}.journal SET format = 1, first_key_id = '${signer.keyId}'`,
  );
  return schema;
}
