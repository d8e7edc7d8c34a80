import { memoryJournal } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { pay, refundAgent } from '../runs/fixtures.ts';

const refund = (order) => ({ tool: 'refund', args: { order, amount: 5 }, sessionId: 's' });

/** A process whose reads of a shared journal are counted, in records. */
function counting(shared, script = []) {
  const reads = [];
  async function read(...terms) {
    const stored = await shared.read(...terms);
    reads.push(stored.records.length);
    return stored;
  }
  return { ...refundAgent(script, { journal: { ...shared, read } }), reads };
}

test('a session that is known is read from its head, with what another process has added', async () => {
  const shared = memoryJournal();
  const [here, there] = [counting(shared), counting(shared)];
  for (const order of ['1', '2', '3']) await here.runtime.call(refund(order));
  await there.runtime.call(refund('4'));
  expect(await here.runtime.receipts('s')).toHaveLength(4);
  expect([here.reads, there.reads]).toEqual([[0, 1, 1, 5], [12]]);
});

test('a session that was deleted and begun again elsewhere is read anew', async () => {
  const shared = memoryJournal();
  const [here, there] = [counting(shared), counting(shared)];
  await here.runtime.call(refund('1'));
  await there.runtime.deleteSession('s');
  await expect(here.runtime.events('s')).rejects.toMatchObject({ code: 'session_not_found' });
  await here.runtime.call(refund('2'));
  await there.runtime.deleteSession('s');
  for (const order of ['3', '4']) await there.runtime.call(refund(order));
  const receipts = await here.runtime.receipts('s');
  expect(receipts.map(({ requestedArgs }) => requestedArgs.order)).toEqual(['3', '4']);
});

test('verify reads every byte, and what it finds is then refused', async () => {
  const journal = memoryJournal();
  const { runtime } = refundAgent([], { journal });
  await runtime.call(refund('1'));
  (await journal.read('s')).records[0].body += ' ';
  expect((await runtime.verify('s')).ok).toBe(false);
  await expect(runtime.call(refund('2'))).rejects.toMatchObject({ code: 'journal_invalid' });
});

test('nothing that a caller is given can change what the next call goes by', async () => {
  const shared = memoryJournal();
  await counting(shared, [pay(250)]).runtime.run({ sessionId: 's', text: 'Go' });
  const { runtime } = counting(shared);
  const [request] = await runtime.waiting('s');
  expect(() => (request.args.amount = 999)).toThrow(TypeError);
  (await runtime.events('s')).length = 0;
  expect(await runtime.waiting('s')).toEqual([request]);
});

test('only so many sessions are kept', async () => {
  const { runtime, reads } = counting(memoryJournal());
  for (let index = 0; index < 300; index++)
    await runtime.call({ ...refund('1'), sessionId: `s${index}` });
  for (const sessionId of ['s299', 's0']) await runtime.events(sessionId);
  expect(reads.slice(-2)).toEqual([1, 4]);
});
