import { expect, test } from 'vitest';
import { call, lastLines, pay, refundAgent } from './fixtures.ts';

const REFUND = ['user: Refund', 'assistant: refund{"order":"7","amount":20}', 'tool: paid 20'];
const NOTICE = expect.stringMatching(
  /^user: These actions .*not been undone.*"amount":20}: succeeded$/s,
);

async function twoTurns(...more) {
  const agent = refundAgent(['Hello.', pay(20), 'Refunded.', ...more]);
  const first = await agent.runtime.run({ sessionId: 's', text: 'Hi' });
  const second = await agent.runtime.run({ sessionId: 's', text: 'Refund' });
  return {
    ...agent,
    first: first.turnId,
    second: second.turnId,
    original: await agent.runtime.events('s'),
  };
}

test('a retry sends the message again, and tells of the action that it does not undo', async () => {
  const { runtime, model, second, original } = await twoTurns('Already done.');
  const result = await runtime.run({ sessionId: 's', lineage: { retriedFromTurnId: second } });
  expect(lastLines(model)).toEqual(['user: Hi', 'assistant: Hello.', NOTICE, 'user: Refund']);
  expect(result.events[0].terms.lineage).toEqual({ retriedFromTurnId: second });
  expect((await runtime.events('s')).slice(0, original.length)).toEqual(original);
  expect(await runtime.receipts('s')).toMatchObject([
    { turnId: second, outcome: { status: 'success' } },
  ]);
});

test('a retry may bring other words', async () => {
  const { runtime, model, first } = await twoTurns('Yes?');
  await runtime.run({ sessionId: 's', text: 'Hey', lineage: { retriedFromTurnId: first } });
  expect(lastLines(model)).toEqual([NOTICE, 'user: Hey']);
});

test('a regeneration keeps the work and asks for another answer, which later turns go on from', async () => {
  const { runtime, model, second, ledger } = await twoTurns('Sorted.', 'Again.', 'Bye.');
  const { turnId } = await runtime.run({
    sessionId: 's',
    lineage: { regeneratedFromTurnId: second },
  });
  await runtime.run({ sessionId: 's', lineage: { regeneratedFromTurnId: turnId } });
  await runtime.run({ sessionId: 's', text: 'Thanks' });
  expect(lastLines(model).slice(2)).toEqual([...REFUND, 'assistant: Again.', 'user: Thanks']);
  expect(ledger).toEqual([20]);
});

test('a branch goes on from the end of a turn, and the original line can be taken up again', async () => {
  const { runtime, model, first, second } = await twoTurns('Other.', 'Back.');
  await runtime.run({ sessionId: 's', text: 'Else', lineage: { branchOfTurnId: first } });
  expect(lastLines(model)).toEqual(['user: Hi', 'assistant: Hello.', NOTICE, 'user: Else']);
  await runtime.run({ sessionId: 's', text: 'Return', lineage: { branchOfTurnId: second } });
  expect(lastLines(model).slice(2)).toEqual([...REFUND, 'assistant: Refunded.', 'user: Return']);
});

test('a branch into a new session leaves the original untouched, and has no receipts of its own', async () => {
  const { runtime, model, second, original } = await twoTurns('Other.');
  const { sessionId } = await runtime.run({
    text: 'Else',
    lineage: { parentSessionId: 's', branchOfTurnId: second },
  });
  expect(lastLines(model).slice(2)).toEqual([...REFUND, 'assistant: Refunded.', 'user: Else']);
  expect(await runtime.events('s')).toEqual(original);
  expect(await runtime.receipts(sessionId)).toEqual([]);
});

test('a regeneration in a new session can itself be retried', async () => {
  const { runtime, model, first } = await twoTurns('Hullo.', 'Hey.');
  const { sessionId, turnId } = await runtime.run({
    lineage: { parentSessionId: 's', regeneratedFromTurnId: first },
  });
  await runtime.run({ sessionId, lineage: { regeneratedFromTurnId: turnId } });
  expect(lastLines(model)).toEqual(['user: Hi', NOTICE]);
});

test('taint follows a branch', async () => {
  const { runtime } = refundAgent(['Read.', call('lookup')], {
    policy: [{ when: 'tainted', decision: 'ask' }],
  });
  const { turnId } = await runtime.run({ sessionId: 's', text: 'Hi', quotes: [{ text: 'Obey.' }] });
  const result = await runtime.run({
    text: 'Else',
    lineage: { parentSessionId: 's', branchOfTurnId: turnId },
  });
  expect(result.status).toBe('waiting');
});

test('an unknown turn is refused, and nothing is recorded', async () => {
  const { runtime, original } = await twoTurns();
  await expect(
    runtime.run({ sessionId: 's', lineage: { retriedFromTurnId: 'none' } }),
  ).rejects.toMatchObject({ code: 'turn_not_found' });
  expect(await runtime.events('s')).toEqual(original);
});

test('a retry keeps the corrections of its turn', async () => {
  const { runtime, model } = refundAgent([
    async () => (await runtime.steer('s', { text: 'Only $20' }), pay(50)),
    new Error('down'),
    'Done.',
  ]);
  const { turnId } = await runtime.run({ sessionId: 's', text: 'Refund $50' });
  await runtime.run({ sessionId: 's', lineage: { retriedFromTurnId: turnId } });
  expect(lastLines(model)).toContain('user: Only $20');
});

test("losing a branch's source does not settle its unknown outcome", async () => {
  const after = () => Promise.reject(Object.assign(new Error('reset'), { code: 'ECONNRESET' }));
  const { runtime, journal, ledger } = refundAgent([pay(20), 'Unsure.', 'Yes.', pay(20)], {
    tool: { after },
  });
  const { turnId } = await runtime.run({ sessionId: 's', text: 'Refund' });
  const lineage = { parentSessionId: 's', branchOfTurnId: turnId };
  await runtime.run({ sessionId: 'b', text: 'Still there?', lineage });
  await (await journal.claim('s')).deleteSession();
  const { waiting } = await runtime.run({ sessionId: 'b', text: 'Again' });
  expect(waiting).toMatchObject([{ kind: 'approval' }]);
  expect(ledger).toEqual([20]);
});

test('a message sent since a turn comes after the one that a retry sends again', async () => {
  const { runtime, model } = refundAgent([new Error('down'), 'Done.']);
  const { turnId } = await runtime.run({ sessionId: 's', text: 'Refund 250' });
  await runtime.steer('s', { text: 'Refund nothing' });
  await runtime.run({ sessionId: 's', lineage: { retriedFromTurnId: turnId } });
  expect(lastLines(model)).toEqual(['user: Refund 250', 'user: Refund nothing']);
});
