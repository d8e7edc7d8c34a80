// These test `@tollgate/testing`, from here because it cannot depend on the runtime.
import { crashAtEveryPoint } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { memoryJournal } from '../../src/index.ts';
import { refundAgent } from './refund-agent.ts';

/** A test of the refund agent. `toolFor` and `overridesFor` are given the trial's payments. */
function refundTest({ text = 'Refund $50', toolFor = () => ({}), overridesFor = () => ({}) } = {}) {
  return () => {
    const payments = [];
    const tool = { execute: ({ amount }) => void payments.push(amount), ...toolFor(payments) };
    return {
      journal: memoryJournal(),
      start: (journal) => refundAgent(journal, tool).runtime,
      request: { text },
      actions: () => payments,
      ...overridesFor(payments),
    };
  };
}

const answering = (outcomeOf) => (payments) => ({
  answer: ({ id, kind }, runtime) =>
    kind === 'approval'
      ? runtime.approve(id, { by: 'manager' })
      : runtime.settle(id, { by: 'manager', outcome: outcomeOf(payments) }),
});
const honestly = answering((payments) => (payments.length > 0 ? 'happened' : 'not_happened'));

test('a sound agent passes, and waits only where the outcome cannot be known', async () => {
  const outcomes = await crashAtEveryPoint(refundTest());
  expect(outcomes.filter(({ status }) => status !== 'completed')).toMatchObject([
    { point: expect.stringMatching(/^after .*call_started/), status: 'waiting', actions: [] },
    { point: expect.stringMatching(/^before .*call_finished/), status: 'waiting', actions: [50] },
  ]);
  expect(outcomes.at(0).point).toBe('before write 1 (claim)');
  expect(outcomes.at(-1).point).toMatch(/^after .*run_ended/);
});

test('with people to answer, every crash ends in one payment, even in mid-approval', async () => {
  const outcomes = await crashAtEveryPoint(
    refundTest({ text: 'Refund $250', overridesFor: honestly }),
  );
  expect(outcomes.some(({ point }) => point.includes('request_answered'))).toBe(true);
  for (const outcome of outcomes)
    expect(outcome).toMatchObject({ status: 'completed', actions: [250] });
});

test('a tool that honours its key may be rerun', async () => {
  const toolFor = (payments) => {
    const keys = new Set();
    const execute = ({ amount }, { idempotencyKey }) => {
      if (!keys.has(idempotencyKey)) payments.push(amount);
      keys.add(idempotencyKey);
    };
    return { recovery: 'rerun', execute };
  };
  const outcomes = await crashAtEveryPoint(refundTest({ toolFor }));
  expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(['completed']));
});

test.each([
  ['a tool that wrongly declares that it may be rerun', { toolFor: () => ({ recovery: 'rerun' }) }],
  [
    'a reconcile that never looks',
    { toolFor: () => ({ reconcile: () => ({ outcome: 'not_happened' }) }) },
  ],
  ['a settlement that is a guess', { overridesFor: answering(() => 'not_happened') }],
])('catches %s, and names the point', async (_name, flaw) => {
  await expect(crashAtEveryPoint(refundTest(flaw))).rejects.toMatchObject({
    code: 'action_repeated',
    message: expect.stringMatching(
      /before write \d+ \(call_finished\), 50 was done 2 times, not 1/,
    ),
  });
});

/** A refund that is paid, and whose reply is lost. The model then ends its turn. */
const losingReply = (payments) => ({
  execute({ amount }) {
    payments.push(amount);
    throw Object.assign(new Error('reset'), { code: 'ECONNRESET' });
  },
});

test('reports an unknown outcome that a completed run leaves open', async () => {
  for (const outcome of await crashAtEveryPoint(refundTest({ toolFor: losingReply })))
    expect(outcome).toMatchObject({ status: 'waiting', waiting: ['unknown_outcome'] });
});

test('puts that unknown outcome to the people', async () => {
  const outcomes = await crashAtEveryPoint(
    refundTest({ toolFor: losingReply, overridesFor: honestly }),
  );
  expect(outcomes.some(({ point }) => point.includes('request_answered'))).toBe(true);
  for (const outcome of outcomes)
    expect(outcome).toMatchObject({ status: 'completed', waiting: [], actions: [50] });
});

test.each([
  [
    'a reconcile that never looks',
    { toolFor: () => ({ reconcile: () => ({ outcome: 'happened' }) }) },
  ],
  ['a settlement that is a guess', { overridesFor: answering(() => 'happened') }],
])('reports an action that is lost to %s', async (_name, flaw) => {
  const outcomes = await crashAtEveryPoint(refundTest(flaw));
  expect(outcomes.filter(({ status }) => status !== 'completed')).toMatchObject([
    { point: expect.stringMatching(/^after .*call_started/), status: 'incomplete', missing: [50] },
  ]);
});

test('refuses actions that differ from trial to trial, since a repeat would not show', async () => {
  const toolFor = (payments) => ({ execute: (_args, call) => void payments.push(call.callId) });
  await expect(crashAtEveryPoint(refundTest({ toolFor }))).rejects.toMatchObject({
    code: 'action_unexpected',
  });
});

test('reports an agent that cannot start again', async () => {
  const overridesFor = (payments) => {
    let starts = 0;
    const preflight = () => expect(starts).toBe(1);
    const tool = { execute: () => void payments.push(1) };
    return {
      start(journal) {
        starts++;
        return refundAgent(journal, tool, { preflight }).runtime;
      },
    };
  };
  await expect(crashAtEveryPoint(refundTest({ overridesFor }))).rejects.toMatchObject({
    code: 'recovery_failed',
  });
});

test.each([
  ['takes no action', { text: 'Refund $250' }, /give `answer`/],
  [
    'ignores the journal that it is given',
    {
      overridesFor: (payments) => ({
        start: () => refundAgent(memoryJournal(), { execute: () => void payments.push(1) }).runtime,
      }),
    },
    /never wrote to the journal/,
  ],
])('refuses a test that cannot fail because it %s', async (_name, flaw, message) => {
  await expect(crashAtEveryPoint(refundTest(flaw))).rejects.toMatchObject({
    code: 'crash_test_invalid',
    message: expect.stringMatching(message),
  });
});
