import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { query, until } from '../../src/index.ts';
import { commit, connect, newName, open, url } from '../journals.ts';

const IDS = Array.from({ length: 20 }, (_, index) => `session ${index}`);

async function twoJournals() {
  const schema = newName();
  const [holder, rival] = [await open(schema), await open(schema)];
  const claims = await Promise.all(IDS.map((id) => holder.claim(id)));
  async function expectNoTakeover() {
    const tries = await Promise.allSettled(IDS.map((id) => rival.claim(id)));
    expect(tries.map(({ reason }) => reason?.code)).toEqual(IDS.map(() => 'session_busy'));
    for (const claim of claims) expect(await claim.append(commit(1))).toBe(true);
  }
  return { schema, expectNoTakeover };
}

// To a claim, a step of the server's clock is the same as a step of its stamp the other way.
test.each(['200 s', '-200 s'])(
  "a step of %s in the server's clock takes no claim",
  async (step) => {
    const { schema, expectNoTakeover } = await twoJournals();
    await query(url, `UPDATE ${schema}.claims SET renewed_at = renewed_at - $1::interval`, [step]);
    await expectNoTakeover();
  },
);

test('time in which no holder could write is no part of its grace', async () => {
  const { schema, expectNoTakeover } = await twoJournals();
  const client = await connect();
  await client.query(`BEGIN; SELECT FROM ${schema}.claims FOR UPDATE`);
  await sleep(5000);
  await client.query('COMMIT');
  await expectNoTakeover();
});

test("a dead holder's claim expires although the server's clock was set back", async () => {
  const schema = newName();
  const journal = await open(schema);
  await query(
    url,
    `INSERT INTO ${schema}.claims VALUES ('one', 0, 'dead', false, now() + '1 day')`,
  );
  expect(await (await journal.claim('one')).append(commit(1))).toBe(true);
});

test("an idle journal witnesses a dead holder's silence, so that nobody need wait again", async () => {
  const schema = newName();
  await open(schema);
  await query(url, `INSERT INTO ${schema}.claims VALUES ('one', 0, 'dead', false, now())`);
  const expired = `SELECT FROM ${schema}.claims WHERE silence >= '4 s'`;
  await until('the claim to expire', async () => (await query(url, expired)).length > 0);
  expect(await (await (await open(schema)).claim('one')).append(commit(1))).toBe(true);
});
