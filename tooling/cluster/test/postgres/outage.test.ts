import { createRuntime, defineTool } from '@tollgate/runtime';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { query, startPostgres, until } from '../../src/index.ts';
import { newName, open } from '../journals.ts';

let postgres;
beforeAll(async () => (postgres = await startPostgres()) && undefined);
afterAll(() => postgres?.remove());

const sql = (text) => query(postgres.address, text);

/** Each gives the failure's code, what brings it about, and what mends it. */
const OUTAGES = {
  'a crash': ['journal_unavailable', () => postgres.crash(), () => postgres.start()],
  "the server's error for a full disk": [
    'disk_full',
    (schema) =>
      sql(`CREATE FUNCTION ${schema}.no_room() RETURNS trigger LANGUAGE plpgsql
           AS $$ BEGIN RAISE 'No space left' USING ERRCODE = 'disk_full'; END $$;
           CREATE TRIGGER no_room BEFORE INSERT ON ${schema}.events
           EXECUTE FUNCTION ${schema}.no_room()`),
    (schema) => sql(`DROP FUNCTION ${schema}.no_room CASCADE`),
  ],
};

test.for(Object.entries(OUTAGES))('an outcome outlasts %s', async ([, [code, cause, mend]]) => {
  const schema = newName();
  const journal = await open(schema, { url: postgres.address, maxOutageMs: 300 });
  let payments = 0;
  const pay = defineTool({
    name: 'pay',
    description: 'Pay',
    input: { type: 'object' },
    effect: 'external',
    execute: async () => (await cause(schema), `Payment ${++payments}`),
  });
  const runtime = createRuntime({ journal, tools: [pay], defaultDecision: 'allow' });
  onTestFinished(() => runtime.close());
  const troubles = [];
  runtime.onTrouble(({ type }) => troubles.push(type));

  await runtime.checkWritable();
  const paying = runtime.call({ tool: 'pay', args: {}, sessionId: 'one' });
  await until('the outcome to wait', async () => troubles.includes('outcome_waiting'));
  await expect(runtime.checkWritable()).rejects.toMatchObject({ code });
  await mend(schema);

  expect([(await paying).status, payments]).toEqual(['success', 1]);
  await until('it to be writable', async () => {
    await runtime.checkWritable();
    return troubles.includes('store_writable');
  });
  expect(await runtime.receipts('one')).toMatchObject([{ outcome: { summary: 'Payment 1' } }]);
  expect(await runtime.vitals()).toMatchObject({ openRequests: { unknown_outcome: 0 }, stuck: [] });
});
