import { postgresJournal } from '@tollgate/adapter-postgres';
import { simulate } from '@tollgate/simulation';
import { expect, test } from 'vitest';
import { connect, newName, open, signer, url } from '../journals.ts';

/** Opens one schema again and again, empty each time. */
async function emptyJournals() {
  const schema = newName();
  await open(schema);
  const client = await connect();
  const tables = [
    'events',
    'inbox',
    'sessions',
    'claims',
    'blobs',
    'call_keys',
    'charges',
    'totals',
    'index_marks',
    'index_entries',
    'log_leaves',
    'log_nodes',
  ];
  const newLog = `UPDATE ${schema}.log SET revision = 0, size = 0, checkpoint = NULL, edge = '[]',
    hold = NULL, ended_origins = '[]'`;
  return async () => {
    await client.query(
      [...tables.map((table) => `DELETE FROM ${schema}.${table}`), newLog].join(';'),
    );
    return postgresJournal({ url, signer, schema });
  };
}

test('seeds with crashes and races keep every promise', async () => {
  const seeds = Number(process.env.TOLLGATE_SEEDS ?? 50);
  const openJournal = await emptyJournals();
  const report = await simulate({ from: 1, seeds, sweepEvery: 50, openJournal });
  expect(report.failures).toEqual([]);
  expect(report.seeds).toBe(seeds);
  expect(report.trials).toBeGreaterThan(seeds);
});

test('seeds play out the same on Postgres as in memory', async () => {
  async function traceOf(openJournal) {
    const lines = [];
    const trace = (line) => lines.push(line);
    await simulate({ from: 1, seeds: 20, sweepEvery: 0, openJournal, trace });
    return lines;
  }
  expect(await traceOf(await emptyJournals())).toEqual(await traceOf(undefined));
});
