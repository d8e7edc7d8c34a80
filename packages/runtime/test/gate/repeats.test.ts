import { randomUUID } from 'node:crypto';
import { PortFailure, toolFailure } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { fold } from '../../src/state/fold.ts';
import { SessionState } from '../../src/state/state.ts';
import { call, calls, dyingAt, lastLines, ofType, pay, refundAgent } from '../runs/fixtures.ts';

const go = { sessionId: 's', text: 'Refund order 7' };
const isRepeat = { kind: 'approval', rules: ['repeat'], repeats: 1 };

describe('an allowed action that is made again', () => {
  test('asks, and its request and its receipt say that it is a repeat', async () => {
    const { runtime, ledger } = refundAgent(() => pay(20));
    const { waiting } = await runtime.run(go);
    expect(ledger).toEqual([20]);
    expect(waiting).toMatchObject([{ ...isRepeat, reason: expect.stringContaining('repeat') }]);

    await runtime.approve(waiting[0].id, { by: 'lead' });
    expect((await runtime.resume('s')).waiting).toMatchObject([{ ...isRepeat, repeats: 2 }]);
    expect(ledger).toEqual([20, 20]);
    expect(await runtime.receipts('s')).toMatchObject([{ repeats: 0 }, { repeats: 1 }]);
    expect(await runtime.replayPolicy('s')).toEqual([]);
  });

  test.each([
    ['that conflict', {}],
    ['that could run together', { footprint: () => ({}) }],
  ])('asks as the second of two calls %s', async (_, tool) => {
    const { runtime, ledger } = refundAgent([calls(pay(20), pay(20))], { tool });
    expect((await runtime.run(go)).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  test('is known by its given arguments in format 1, which stores no hash of them', async () => {
    const input = z.object({
      order: z.string(),
      amount: z.number(),
      id: z.string().default(randomUUID),
    });
    const { runtime } = refundAgent([pay(20), 'Done.'], { tool: { input } });
    await runtime.run(go);
    const events = await runtime.events('s');
    const { proposal } = events.find(ofType('call_started'));
    const asFormat1 = (key, value) => (key === 'v' ? 1 : key === 'givenHash' ? undefined : value);

    const state = new SessionState('s');
    for (const event of JSON.parse(JSON.stringify(events, asFormat1))) fold(state, event);
    expect([...state.deeds.byId.values()]).toMatchObject([
      { hashes: [proposal.argsHash, proposal.givenHash] },
    ]);
  });

  test('is not approved along with the first', async () => {
    const { runtime, ledger } = refundAgent([calls(pay(250), pay(250))]);
    const { waiting } = await runtime.run(go);
    for (const { id } of waiting) await runtime.approve(id, { by: 'lead' });
    expect((await runtime.resume('s')).waiting).toMatchObject([{ repeats: 1 }]);
    expect([waiting.length, ledger]).toEqual([1, [250]]);
  });

  test("asks when an approver's edit is what makes it one", async () => {
    const { runtime, ledger } = refundAgent([pay(20), pay(250)]);
    const { waiting } = await runtime.run(go);
    await runtime.approve(waiting[0].id, { by: 'lead', args: { order: '7', amount: 20 } });
    expect((await runtime.resume('s')).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  test.each([
    ['a later turn', () => go],
    ['a retry', (turnId) => ({ sessionId: 's', lineage: { retriedFromTurnId: turnId } })],
    [
      'a branch in another session',
      (turnId) => ({ text: 'Again', lineage: { parentSessionId: 's', branchOfTurnId: turnId } }),
    ],
  ])('asks in %s, in another process', async (_, next) => {
    const { runtime, journal, ledger } = refundAgent([pay(20), 'Done.']);
    const { turnId } = await runtime.run(go);
    const other = refundAgent([pay(20)], { journal, ledger });
    expect((await other.runtime.run(next(turnId))).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  test('asks in a branch, if its source has made it since the branch began', async () => {
    const { runtime, ledger } = refundAgent(['Hello.', 'Hello.', pay(20), 'Done.', pay(20)]);
    const { turnId } = await runtime.run(go);
    const lineage = { parentSessionId: 's', branchOfTurnId: turnId };
    await runtime.run({ ...go, sessionId: 'b', lineage });
    await runtime.run(go);
    expect((await runtime.run({ ...go, sessionId: 'b' })).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  const hand = (agent) => call('delegate', { agent, task: 'Refund' });
  test.each([
    ['a parent after its child', [hand('one'), pay(20)]],
    ['a child after its parent', [pay(20), hand('one')]],
    ['a child after its sibling', [hand('one'), hand('two')]],
  ])('asks in %s', async (_, script) => {
    const clerk = () => ({ model: scriptedModel([pay(20), 'Paid.']) });
    const agents = { one: clerk(), two: clerk() };
    const { runtime, ledger } = refundAgent(script, { agents, policy: [{ decision: 'allow' }] });
    expect((await runtime.run(go)).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  test('is not put to a person as a first time, while a child that did it is waiting', async () => {
    const agents = { one: { model: scriptedModel([pay(250), pay(300), 'Paid.']) } };
    const policy = [{ decision: 'allow' }, { tool: 'refund', decision: 'ask' }];
    const { runtime, ledger } = refundAgent([calls(hand('one'), pay(250))], { agents, policy });
    const shown = [];
    let { waiting } = await runtime.run(go);
    while (ledger.length < 2) {
      await runtime.approve(waiting[0].id, { by: 'lead' });
      ({ waiting } = await runtime.resume('s'));
      shown.push(waiting.map(({ args, repeats }) => [args.amount, repeats]));
    }
    expect(shown).toEqual([[[300, 0]], [[250, 1]]]);
  });

  test.each([
    ['spelt another way', {}, '{ "amount": 2.0e1, "order": "\\u0037" }'],
    ['with a generated default', { reference: z.string().default(randomUUID) }, undefined],
    [
      'with its default written out',
      { currency: z.string().default('USD') },
      { order: '7', amount: 20, currency: 'USD' },
    ],
  ])('asks when it is %s', async (_, more, args) => {
    const input = z.object({ order: z.string(), amount: z.number(), ...more });
    const script = [pay(20), args ? call('refund', args) : pay(20)];
    const { runtime, ledger } = refundAgent(script, { tool: { input } });
    expect((await runtime.run(go)).waiting).toMatchObject([isRepeat]);
    expect(ledger).toEqual([20]);
  });

  test.each([
    ['is repeatable', { repeatable: true }, [0, 0]],
    ['does not change the world outside', { effect: 'write' }, [0, 1]],
  ])('goes ahead if its tool %s', async (_, tool, repeats) => {
    const { runtime, ledger } = refundAgent([pay(20), pay(20), 'Done.'], { tool });
    expect((await runtime.run(go)).status).toBe('completed');
    expect(ledger).toEqual([20, 20]);
    expect((await runtime.receipts('s')).map((receipt) => receipt.repeats)).toEqual(repeats);
  });

  test('can be denied by a policy', async () => {
    const policy = { version: '1', decide: ({ repeats }) => (repeats > 0 ? 'deny' : 'allow') };
    const { runtime, ledger } = refundAgent([pay(20), pay(20), 'Done.'], { policy });
    await runtime.run(go);
    expect((await runtime.receipts('s'))[1]).toMatchObject({
      repeats: 1,
      governance: { rejection: 'policy_denied' },
    });
    expect(ledger).toEqual([20]);
  });
});

/** A refund that fails the first time, after paying or before, and a model that then retries. */
function failingOnce(fail, { pays = true, tool = {}, script = [pay(20), pay(20), 'Done.'] } = {}) {
  const payments = [];
  let hasFailed = false;
  async function execute(args, context) {
    if (pays || hasFailed) payments.push({ ...args, key: context.idempotencyKey });
    if (hasFailed) return 'Paid.';
    hasFailed = true;
    return fail(context);
  }
  const honest = (args, { idempotencyKey }) =>
    payments.some((one) => one.key === idempotencyKey && one.reference === args.reference)
      ? { outcome: 'happened', result: 'It was paid.' }
      : { outcome: 'not_happened' };
  const reconcile = tool.reconcile === 'honest' ? vi.fn(honest) : tool.reconcile;
  return { ...refundAgent(script, { tool: { ...tool, execute, reconcile } }), payments, reconcile };
}

const throwing = (error) => () => {
  throw error;
};
const bug = throwing(new TypeError('Cannot read properties of undefined'));

describe('a retry after an error', () => {
  test.each([
    new Error('HTTP 504'),
    new Error('Request failed with status code 502'),
    new Error('Refund failed: 504 Gateway Time-out'),
    new Error('The request timed out'),
    new Error('4 DEADLINE_EXCEEDED: Deadline exceeded'),
    new Error('Could not refund', { cause: new Error('socket hang up') }),
    Object.assign(new Error('Nope'), { response: { status: 504 } }),
    new SyntaxError('Unexpected token <'),
    new Error('invalid json response body'),
    'HTTP/1.1 502',
  ])('finds the outcome unknown after %s', async (error) => {
    const { runtime, payments } = failingOnce(throwing(error));
    const { waiting } = await runtime.run(go);
    expect(waiting).toMatchObject([
      { kind: 'unknown_outcome', idempotencyKey: payments[0].key },
      { kind: 'approval', repeats: 1, retryOf: waiting[0].callId },
    ]);
    expect(payments).toHaveLength(1);
  });

  test.each([
    ['a plain throw', bug],
    ['an error with a number in it', throwing(new Error('Order 504 is closed'))],
    ['a toolFailure', () => toolFailure('It went wrong')],
    ['a refusal by a service', ({ media }) => media.writeImage({ bytes: new Uint8Array(1) })],
    ['a refusal of an observation', ({ observations }) => observations.record(1n)],
  ])('asks after %s, and then has the same key', async (_, fail) => {
    const { runtime, model, payments } = failingOnce(fail);
    const { waiting } = await runtime.run(go);
    const [first] = await runtime.receipts('s');
    expect(lastLines(model).at(-1)).toMatch(/^tool: Error \(/);
    expect(waiting).toMatchObject([{ ...isRepeat, retryOf: first.id }]);
    expect(payments).toHaveLength(1);

    await runtime.approve(waiting[0].id, { by: 'lead' });
    await runtime.resume('s');
    expect(payments[1].key).toBe(payments[0].key);
    expect((await runtime.receipts('s'))[1]).toMatchObject({ repeats: 1, retryOf: first.id });
  });

  test('has a key of its own once an approver has made it another action', async () => {
    const { runtime, payments } = failingOnce(bug);
    const { waiting } = await runtime.run(go);
    await runtime.approve(waiting[0].id, { by: 'lead', args: { order: '7', amount: 5 } });
    await runtime.resume('s');
    expect(payments[1]).toMatchObject({ amount: 5 });
    expect(payments[1].key).not.toBe(payments[0].key);
  });

  test('keeps the key through an edit that changes nothing, after an attempt of its own', async () => {
    const { runtime, journal, payments } = failingOnce(bug);
    const approveNext = async (args) =>
      runtime.approve((await runtime.waiting('s'))[0].id, { by: 'lead', args });
    await runtime.run(go);
    await approveNext();
    const dying = dyingAt(journal, ofType('call_started'), { stored: true });
    await refundAgent([], { journal: dying }).runtime.resume('s');
    const [{ id }] = (await runtime.resume('s')).waiting;
    await runtime.settle(id, { by: 'ops', outcome: 'not_happened' });
    await runtime.resume('s');
    await approveNext({ amount: 20, order: '7' });
    await runtime.resume('s');
    expect(payments.map(({ key }) => key)).toEqual([payments[0].key, payments[0].key]);
  });

  const refused = { kind: 'unavailable', code: 'down', message: 'Down', commit: 'not_committed' };
  test.each([
    ['toolFailure', () => toolFailure('Declined', { outcome: 'not_happened' })],
    ['PortFailure', throwing(new PortFailure(refused))],
  ])('goes ahead after a %s that proves that nothing was done', async (_, fail) => {
    const { runtime, payments } = failingOnce(fail, { pays: false });
    expect((await runtime.run(go)).status).toBe('completed');
    expect(payments).toHaveLength(1);
    expect(await runtime.receipts('s')).toMatchObject([
      { outcome: { proven: true }, settleId: undefined },
      { repeats: 0, outcome: { status: 'success' } },
    ]);
  });

  const input = z.object({
    order: z.string(),
    amount: z.number(),
    reference: z.string().default(randomUUID),
  });

  test('has the first result if reconcile finds it, and a third call is a repeat', async () => {
    const script = [pay(20), pay(20), pay(20)];
    const { runtime, model, payments } = failingOnce(bug, {
      script,
      tool: { input, reconcile: 'honest' },
    });
    expect((await runtime.run(go)).waiting).toMatchObject([{ ...isRepeat, retryOf: undefined }]);
    expect(lastLines(model).at(-1)).toBe('tool: It was paid.');
    expect(payments).toHaveLength(1);
    const [first, second] = await runtime.receipts('s');
    expect(second).toMatchObject({
      retryOf: first.id,
      invocations: [],
      outcome: { status: 'success' },
    });
    expect((await runtime.verify('s')).ok).toBe(true);
  });

  test('goes ahead unasked, with the same key and defaults, if reconcile finds nothing', async () => {
    const noted = ({ observations }) => observations.record('draft-1').then(bug);
    const { runtime, payments, reconcile } = failingOnce(noted, {
      pays: false,
      tool: { input, reconcile: 'honest' },
    });
    expect((await runtime.run(go)).status).toBe('completed');
    const [first, second] = (await runtime.events('s')).filter(ofType('call_started'));
    const { args, idempotencyKey: key } = first.proposal.facts;
    expect(payments).toEqual([{ ...args, key }]);
    expect(second.proposal.facts.repeats).toBe(0);
    expect(reconcile.mock.calls[0][1].observations.recorded).toEqual(['draft-1']);
  });

  test('asks if reconcile cannot tell', async () => {
    const { runtime } = failingOnce(bug, { tool: { reconcile: bug } });
    expect((await runtime.run(go)).waiting).toMatchObject([isRepeat]);
  });

  test('does not take reconcile at its word while the first handler may be at work', async () => {
    const { runtime, payments, reconcile } = failingOnce(() => new Promise(() => {}), {
      pays: false,
      tool: { timeoutMs: 1, reconcile: 'honest' },
    });
    expect((await runtime.run(go)).waiting[1]).toMatchObject({ repeats: 1 });
    expect(payments).toEqual([]);
    expect(reconcile.mock.results).toMatchObject([{ value: { outcome: 'not_happened' } }]);
  });

  test.each([
    ['not_happened', 'completed'],
    ['happened', 'waiting'],
  ])('goes by a person who settles the failure as %s', async (outcome, status) => {
    const script = [pay(20), 'It failed.', pay(20), 'Done.'];
    const { runtime, payments } = failingOnce(bug, { pays: outcome === 'happened', script });
    expect((await runtime.run(go)).waiting).toEqual([]);
    const [{ settleId }] = await runtime.receipts('s');
    await runtime.settle(settleId, { by: 'ops', outcome });
    await expect(runtime.settle(settleId, { by: 'ops', outcome })).rejects.toMatchObject({
      code: 'request_conflict',
    });
    expect((await runtime.run(go)).status).toBe(status);
    expect(payments).toHaveLength(1);
    expect((await runtime.receipts('s'))[0].governance.settledBy.id).toBe('ops');
  });

  const direct = { tool: 'refund', args: { order: '7', amount: 20 }, sessionId: 's' };
  const agents = { clerk: {} };
  const delegating = call('delegate', { agent: 'clerk', task: 'Refund it' });
  const policy = [{ tool: '*', decision: 'allow' }];

  /** A desk whose payments each end as the next of `endings` says. */
  function ending(endings, script) {
    const keys = [];
    const execute = (_, { idempotencyKey }) => endings[keys.push(idempotencyKey) - 1]();
    const { runtime } = refundAgent(script, { tool: { execute }, agents, policy });
    async function approve(reply) {
      await runtime.approve(reply.waiting[0].id, { by: 'lead' });
    }
    return { runtime, keys, approve };
  }
  const paid = () => 'paid';

  test('gives up a key under which a subagent has paid while it waited', async () => {
    const script = [delegating, pay(20), 'Paid.', 'Done.'];
    const { runtime, keys, approve } = ending([bug, paid, paid], script);
    await runtime.call(direct);
    expect((await runtime.call(direct)).waiting).toMatchObject([{ retryOf: expect.any(String) }]);
    const { waiting } = await runtime.run(go);
    await approve({ waiting: waiting.filter(({ agent }) => agent === 'clerk') });
    await runtime.resume('s');
    const again = await runtime.call(direct);
    expect(again.waiting).toMatchObject([{ repeats: 2, retryOf: undefined }]);
    await approve(again);
    expect((await runtime.call(direct)).status).toBe('success');
    expect(keys[1]).toBe(keys[0]);
    expect(keys[2]).not.toBe(keys[0]);
  });

  test("takes a subagent's key, when that failed after its parent had paid", async () => {
    const script = [delegating, pay(20), pay(20)];
    const { runtime, keys, approve } = ending([paid, bug, paid], script);
    await runtime.call(direct);
    await approve(await runtime.run(go));
    expect((await runtime.resume('s')).status).toBe('waiting');
    await approve(await runtime.call(direct));
    await runtime.call(direct);
    expect(keys[1]).not.toBe(keys[0]);
    expect(keys[2]).toBe(keys[1]);
  });

  test('keeps the key that it was shown with, when the first is settled as happened', async () => {
    const { runtime, keys, approve } = ending([bug, paid], []);
    await runtime.call(direct);
    const retry = await runtime.call(direct);
    const [{ settleId }] = await runtime.receipts('s');
    await runtime.settle(settleId, { by: 'ops', outcome: 'happened' });
    await approve(retry);
    await runtime.call(direct);
    expect(keys).toEqual([keys[0], keys[0]]);
  });

  test("goes ahead in a branch once its source's unknown outcome is settled", async () => {
    const script = [pay(20), 'Unknown.', 'Waiting.', pay(20), 'Done.'];
    const { runtime, payments } = failingOnce(throwing(new Error('HTTP 504')), {
      pays: false,
      script,
    });
    const { turnId, waiting } = await runtime.run(go);
    const lineage = { parentSessionId: 's', branchOfTurnId: turnId };
    await runtime.run({ sessionId: 'b', text: 'Wait', lineage });
    await runtime.settle(waiting[0].id, { by: 'ops', outcome: 'not_happened' });
    expect((await runtime.run({ sessionId: 'b', text: 'Again' })).status).toBe('completed');
    expect(payments).toHaveLength(1);
  });
});

test('a policy that reads the payments can tell a rerun from a second payment', async () => {
  const payments = new Map();
  const seen = [];
  function decide({ sessionId, callId, attempt, idempotencyKey }) {
    seen.push({ sessionId, callId, attempt });
    return [...payments.keys()].some((key) => key !== idempotencyKey) ? 'deny' : 'allow';
  }
  function execute({ amount }, { idempotencyKey, generation }) {
    payments.set(idempotencyKey, amount);
    if (generation === 0) throw Object.assign(new Error('Lost'), { code: 'ECONNRESET' });
  }
  const { runtime } = refundAgent([pay(20), 'Done.'], {
    tool: { execute, recovery: 'rerun' },
    policy: { version: '1', decide },
  });
  await runtime.run(go);
  const [{ id: callId, outcome, repeats }] = await runtime.receipts('s');
  expect([outcome.status, repeats, payments.size]).toEqual(['success', 0, 1]);
  expect(seen).toEqual([0, 1].map((attempt) => ({ sessionId: 's', callId, attempt })));
});
