import { faultyJournal } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { pay } from '../runs/fixtures.ts';
import { by, dumpOf, leavesOf, office } from './office.ts';

const script = ({ messages }) => (messages.length > 1 ? 'Done.' : pay(20));

/** One process's view of a journal, which dies at its `at`th write of any kind: the index's count too. */
function dyingAtWrite(journal, at, side) {
  let writes = 0;
  const faulty = faultyJournal(journal, () => (++writes === at ? `crash_${side}` : undefined));
  const counted =
    (name) =>
    async (...args) => {
      const dies = ++writes === at;
      if (!dies || side === 'after') {
        const result = await faulty.index[name](...args);
        if (!dies) return result;
      }
      await faulty.crash();
      throw new Error('crashed');
    };
  const names = ['marks', 'countMarks', 'get', 'find', 'count'];
  const index = Object.fromEntries(names.map((name) => [name, faulty.index[name]]));
  Object.assign(index, { write: counted('write'), mark: counted('mark') });
  return Object.create(faulty, { index: { value: index } });
}

/** Each step can be taken again after a crash. */
async function work(runtime) {
  const keyed = (key, amount) =>
    runtime.call({
      tool: 'refund',
      args: { order: key, amount },
      sessionId: 'calls',
      idempotencyKey: key,
    });
  const answerAll = async () => {
    for (const { id, kind } of await runtime.waiting())
      await (kind === 'approval'
        ? runtime.approve(id, by)
        : runtime.settle(id, { ...by, outcome: 'happened' }));
  };
  const steps = [
    () => keyed('small', 5),
    () => keyed('large', 250),
    () => runtime.run({ sessionId: 'turn', invocationId: 'one', text: 'Refund' }),
  ];
  for (const step of steps) while ((await step()).waiting.length > 0) await answerAll();
  await runtime.checkpoint();
  await runtime.erase({ sessionId: 'turn' });
}

test.each(['before', 'after'])(
  'with a crash %s every write, the log has each finished call once, and a rebuilt index equals the live one',
  async (side) => {
    let crashes = 0;
    for (let at = 1; at === crashes + 1; at++) {
      const { runtime, open, sql, ledger } = office(script);
      const doomed = open({ wrap: (journal) => dyingAtWrite(journal, at, side) });
      await work(doomed).catch((error) => expect(doomed.journal.crashed, error.stack).toBe(true));
      if (!doomed.journal.crashed) break;
      crashes++;
      const wasErased = (await leavesOf(runtime)).some(({ type }) => type === 'deletion');
      if (!wasErased) await work(runtime);

      const leaves = await leavesOf(runtime);
      const ofType = (wanted) => leaves.filter(({ type }) => type === wanted);
      const lastOutcomes = new Map(
        [...ofType('call'), ...ofType('settlement')].map((leaf) => [leaf.callId, leaf.outcome]),
      );
      expect(ofType('call'), `write ${at}`).toHaveLength(3);
      expect([...lastOutcomes.values()], `write ${at}`).toEqual(['success', 'success', 'success']);
      expect(ofType('deletion'), `write ${at}`).toHaveLength(1);
      expect(ledger.length).toBeLessThanOrEqual(3);
      expect(await runtime.verifyAll()).toMatchObject({ ok: true, erased: 1, sessions: 1 });

      const live = dumpOf(sql);
      await runtime.updateIndex({ rebuild: true });
      expect(dumpOf(sql), `write ${at}`).toEqual(live);
      expect(await leavesOf(runtime)).toEqual(leaves);
    }
    expect(crashes).toBeGreaterThan(20);
  },
);

test('processes that call, list and delete at once log each call once', async () => {
  const { runtime, open, refund, sql } = office();
  const processes = [runtime, open(), open()];
  const made = await Promise.all(
    processes.map(async (own, place) => {
      const callIds = [];
      for (let round = 0; round < 12; round++) {
        const sessionId = round % 2 ? 'shared' : `${place}-${round}`;
        const [{ callId }] = await Promise.all([refund(sessionId, 5, {}, own), own.calls()]);
        callIds.push(callId);
        if (round % 4 === 0) await own.deleteSession(sessionId);
      }
      return callIds;
    }),
  );
  expect(await runtime.verifyAll()).toMatchObject({ ok: true, deleted: 9 });
  const logged = (await leavesOf(runtime)).flatMap(({ callId }) => callId ?? []);
  expect(logged.sort()).toEqual(made.flat().sort());
  const live = dumpOf(sql);
  await runtime.updateIndex({ rebuild: true });
  expect(dumpOf(sql)).toEqual(live);
});
