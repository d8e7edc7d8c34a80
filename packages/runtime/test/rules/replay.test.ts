import { toolFailure } from '@tollgate/runtime';
import { expect, test, vi } from 'vitest';
import { by, daily, HOUR_MS, shop } from './shop.ts';

/** Refunds of these amounts, an hour apart, each in a session of its own. */
async function recorded(amounts, rules, options?) {
  const made = shop(rules, options);
  const ids = [];
  for (const amount of amounts) {
    ids.push((await made.refund(amount)).sessionId);
    made.clock.time += HOUR_MS;
  }
  const under = (others) => shop(others, { journal: made.journal }).runtime;
  return { ...made, ids, under };
}

const changes = (differences) =>
  differences.map(({ facts, replayed, isWeaker }) => [
    facts.args.amount,
    replayed.decision,
    isWeaker,
  ]);

test('shows what a new limit would have stopped, in the order of time', async () => {
  const { ids, under } = await recorded([300, 250, 200, 1], []);
  const differences = await under([daily({}, { decision: 'deny' })]).replayPolicy(ids.toReversed());
  expect(changes(differences)).toEqual([
    [250, 'deny', false],
    [1, 'deny', false],
  ]);
});

test("keeps to a limit's window, and leaves out what was proven not to have happened", async () => {
  const execute = vi.fn().mockReturnValueOnce(toolFailure('No', { outcome: 'not_happened' }));
  const { ids, under } = await recorded([500, 400, 101, 399, 102], [], { tool: { execute } });
  const differences = await under([daily({ within: '90m' })]).replayPolicy(ids);
  expect(differences.map(({ facts }) => facts.args.amount)).toEqual([101, 102]);
});

test('agrees with its own policy on any part of the record, and after a correction', async () => {
  const { runtime, refund, ids } = await recorded([300, 200, 50], [daily()]);
  await runtime.correctTotal({ rule: 'daily', key: 'ada', total: 0, reason: 'Mistake', ...by });
  ids.push((await refund(450)).sessionId);
  for (const part of [ids, ids.slice(1), ids[2], ids[3]])
    expect(await runtime.replayPolicy(part)).toEqual([]);
});

test('says that a raised or a removed limit is weaker', async () => {
  const { ids, under } = await recorded([500, 60, 70], [daily()]);
  expect(changes(await under([daily({ max: 600 })]).replayPolicy(ids))).toEqual([
    [60, 'allow', true],
  ]);
  expect(await under([]).replayPolicy(ids)).toMatchObject([{ isWeaker: true }, { isWeaker: true }]);
});

test.each([
  [{ approvers: 1, role: 'finance' }, true],
  [{ approvers: 3 }, true],
  [{ approvers: 2, role: 'finance', selfApproval: true }, true],
  [{ approvers: 3, role: 'finance' }, false],
])('takes asking %j in place of two from finance as weaker: %s', async (whom, isWeaker) => {
  const ask = { tool: 'refund', decision: 'ask' };
  const { ids, under } = await recorded([1], [{ ...ask, approvers: 2, role: 'finance' }]);
  expect(await under([{ ...ask, ...whom }]).replayPolicy(ids)).toMatchObject([{ isWeaker }]);
});

test('takes exports from another journal, once each, and refuses one that was changed', async () => {
  const { runtime, ids } = await recorded([300, 250], []);
  const exports = await Promise.all(ids.map((id) => runtime.export(id)));
  const elsewhere = shop().runtime;
  expect(changes(await elsewhere.replayPolicy([...exports, exports[0]]))).toEqual([
    [250, 'ask', false],
  ]);
  for (const broken of [JSON.parse(JSON.stringify(exports[0]).replace('300', '3')), {}])
    await expect(elsewhere.replayPolicy([broken])).rejects.toMatchObject({
      code: 'export_invalid',
    });
});
