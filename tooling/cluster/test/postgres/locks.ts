import { query, until } from '../../src/index.ts';
import { connect, url } from '../journals.ts';

export const LOCK_WAITS = 'SELECT FROM pg_locks WHERE NOT granted';
export const waitersAre = (count) =>
  until('the lock waits', async () => (await query(url, LOCK_WAITS)).length === count);

/** Makes writes to a table wait, in the middle of their transaction, until the result is called. */
export async function pauseWrites(table) {
  const client = await connect();
  await client.query(`BEGIN; LOCK ${table} IN SHARE MODE`);
  return () => client.query('COMMIT');
}
