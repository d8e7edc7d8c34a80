import { expect, test } from 'vitest';
import { query } from '../../src/index.ts';
import { callKey, charge, commit, newName, open, url } from '../journals.ts';

const openMany = (schema) => Promise.all(Array.from({ length: 4 }, () => open(schema)));
const range = (length) => Array.from({ length }, (_, index) => index);
const onTotal = (index) => ({ totalId: callKey(index), rule: `rule ${index}` });

test('processes that charge several totals, in opposite orders, fill them exactly', async () => {
  const journals = await openMany(newName());
  const totals = range(3).map(onTotal);
  const results = await Promise.all(
    range(200).map(async (index) => {
      const claim = await journals[index % 4].claim(`racer-${index}`);
      const charges = totals.map((total) => charge(`key ${index}`, { ...total, max: 70n }));
      return claim.append(commit(1, { charges: index % 2 ? charges.toReversed() : charges }));
    }),
  );
  expect(results.filter((result) => result === true)).toHaveLength(70);
  const windows = totals.map(({ totalId }) => ({ totalId, since: 0 }));
  expect(await journals[0].totals.sums(windows)).toEqual([70n, 70n, 70n]);
});

test('processes that move, return, clear, prune and delete at once keep every sum true', async () => {
  const schema = newName();
  const journals = await openMany(schema);
  let seed = 1;
  const below = (bound) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
  function anyChange(at) {
    const [key, totalId, roll] = [`key ${below(40)}`, callKey(below(12)), below(20)];
    if (roll === 0) return { kind: 'cleared', totalId };
    if (roll < 4) return { kind: 'disproved', idempotencyKey: key, attemptId: 'first' };
    return charge(key, { totalId, at, since: at - 9_000_000, until: at + 1, max: 3n });
  }
  const scripts = range(24).map(() =>
    range(20).map((step) => range(3).map(() => anyChange((10 + step) * 2_000_000))),
  );
  // A deadlock would fail one of these.
  await Promise.all(
    scripts.map(async (script, index) => {
      const take = () => journals[index % 4].claim(`racer-${index}`);
      let claim = await take();
      for (const [step, charges] of script.entries()) {
        await claim.append(commit(1, { records: [], charges }));
        if ((step + index) % 4 === 0) claim = await claim.deleteSession().then(take);
      }
    }),
  );
  const kept = await query(url, `SELECT total_id, sum, charges FROM ${schema}.totals ORDER BY 1`);
  const recounted = await query(
    url,
    `SELECT total_id, coalesce(sum(amount) FILTER (WHERE at > since), 0) AS sum, count(*) AS charges
     FROM ${schema}.charges LEFT JOIN ${schema}.totals USING (total_id) GROUP BY 1 ORDER BY 1`,
  );
  expect(kept.length).toBeGreaterThan(0);
  expect(kept).toEqual(recounted);
});

test('a commit that is sent again, as after a lost reply, is charged once', async () => {
  const journal = await open();
  const claim = await journal.claim('one');
  const charged = commit(1, { charges: [charge('a')] });
  await claim.append(charged);
  await expect(claim.append(charged)).rejects.toMatchObject({ code: 'sequence_conflict' });
  expect(await claim.append(commit(2, { charges: charged.charges }))).toBe(true);
  expect(await journal.totals.sums([{ totalId: callKey(1), since: 0 }])).toEqual([1n]);
});

test('the processes of a journal share its secret, and another journal has its own', async () => {
  const schema = newName();
  const journals = await Promise.all([open(schema), open(schema), open()]);
  const [one, same, other] = await Promise.all(journals.map(({ totals }) => totals.secret()));
  expect(same).toEqual(one);
  expect(other).not.toEqual(one);
});
