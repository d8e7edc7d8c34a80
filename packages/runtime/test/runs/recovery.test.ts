import { createRuntime, memoryJournal, PortFailure, toolFailure } from '@tollgate/runtime';
import { describe, expect, test, vi } from 'vitest';
import {
  call,
  calls,
  deferred,
  dyingAt,
  lastLines,
  never,
  ofType,
  pay,
  readTool,
  refundAgent,
  refundTool,
} from './fixtures.ts';

/** Runs one step and dies, by default after the action and before its outcome is stored. */
async function crashed(step, { at = ofType('call_finished'), stored, ...options } = {}) {
  const [journal, ledger] = [memoryJournal(), []];
  const first = refundAgent([step], {
    ...options,
    ledger,
    journal: dyingAt(journal, at, { stored }),
  });
  await first.runtime.run({ sessionId: 's', text: 'Go' });
  const restart = (script, { isGone = true, ...changes } = {}) =>
    refundAgent(script, {
      ...options,
      ledger,
      journal: { ...journal, isGone: async () => isGone },
      ...changes,
    });
  return { ledger, restart };
}

describe('a session cannot be deleted until its unknown outcome is settled', () => {
  const unsettled = { code: 'session_unsettled' };
  async function expectKeptUntilSettled(runtime) {
    await expect(runtime.deleteSession('s')).rejects.toMatchObject(unsettled);
    const [{ id }] = await runtime.waiting();
    await runtime.settle(id, { by: 'ops', outcome: 'happened' });
    await runtime.deleteSession('s');
    expect(await runtime.sessions()).toEqual([]);
  }

  test('after a crash, before anyone has been asked', async () => {
    const { runtime } = (await crashed(pay(20))).restart([]);
    await expect(runtime.deleteSession('s')).rejects.toMatchObject(unsettled);
    await runtime.resume('s');
    await expectKeptUntilSettled(runtime);
  });

  test.each([
    ['its own', [pay(20), 'Paid.']],
    [
      "a subagent's",
      [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(20), 'Paid.', 'Paid.'],
    ],
  ])('%s, in a turn that has ended', async (_, script) => {
    const tool = { after: () => Promise.reject(new Error('HTTP 504')) };
    const options = { tool, agents: { clerk: {} }, policy: [{ decision: 'allow' }] };
    const { runtime } = refundAgent(script, options);
    await runtime.run({ sessionId: 's', text: 'Go' });
    await expectKeptUntilSettled(runtime);
  });
});

test.each([
  ['its own', { tools: [refundTool([])] }],
  ["a subagent's", { agents: { clerk: { tools: [refundTool([])] } } }],
])('a runtime with no journal is refused for an external tool: %s', (_, options) => {
  expect(() => createRuntime(options)).toThrow(/^journal: "refund".*sqliteJournal.*memoryJournal/);
  expect(createRuntime({ ...options, journal: memoryJournal() }).hasJournal).toBe(true);
});

describe('after a crash', () => {
  test('a call with an outcome is reused', async () => {
    const { ledger, restart } = await crashed(pay(20), { stored: true });
    const { runtime, model } = restart(['Done.']);
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(lastLines(model).at(-1)).toBe('tool: paid 20');
    expect(ledger).toEqual([20]);
  });

  test('a call with no intent is gated and run', async () => {
    const second = (event) => event.proposal?.facts.args.amount === 2;
    const { ledger, restart } = await crashed(calls(pay(1), pay(2)), { at: second });
    const { runtime } = restart(['Done.']);
    const { waiting } = await runtime.resume('s');
    await runtime.settle(waiting[0].id, { by: 'ops', outcome: 'happened' });
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(ledger).toEqual([1, 2]);
  });

  test('an action with no outcome waits, however often it is resumed, until it is settled', async () => {
    const keys = [];
    const { ledger, restart } = await crashed(pay(20), {
      tool: { after: (context) => keys.push(context.idempotencyKey) },
    });
    const { runtime, model } = restart(['Done.']);
    await expect(runtime.run({ sessionId: 's', text: 'More' })).rejects.toMatchObject({
      code: 'session_interrupted',
    });
    const { waiting } = await runtime.resume('s');
    expect(waiting).toMatchObject([
      { kind: 'unknown_outcome', args: { amount: 20 }, idempotencyKey: keys[0] },
    ]);
    expect((await runtime.resume('s')).waiting).toEqual(waiting);
    await expect(runtime.approve(waiting[0].id, { by: 'ops' })).rejects.toMatchObject({
      code: 'request_kind_mismatch',
    });

    await runtime.settle(waiting[0].id, { by: 'ops', outcome: 'happened', result: { ref: 'r1' } });
    await expect(
      runtime.settle(waiting[0].id, { by: 'ops', outcome: 'not_happened' }),
    ).rejects.toMatchObject({ code: 'request_conflict' });
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(lastLines(model).at(-1)).toBe('tool: {"ref":"r1"}');
    expect(ledger).toEqual([20]);
  });

  test('"not happened" sends the same call, with the same key, through the gate again', async () => {
    const attempts = [];
    const tool = {
      after: ({ idempotencyKey, generation }) => attempts.push([idempotencyKey, generation]),
    };
    const { restart } = await crashed(pay(20), { tool });
    const { runtime } = restart(['Done.'], { policy: [] });
    await runtime.settle((await runtime.resume('s')).waiting[0].id, {
      by: 'ops',
      outcome: 'not_happened',
    });
    const { waiting } = await runtime.resume('s');
    expect(waiting).toMatchObject([{ kind: 'approval' }]);
    await runtime.approve(waiting[0].id, { by: 'lead' });
    await runtime.resume('s');
    expect(attempts).toEqual([
      [attempts[0][0], 0],
      [attempts[0][0], 1],
    ]);
  });

  test('an approval that was used does not pay for a second try', async () => {
    const [journal, ledger] = [memoryJournal(), []];
    const { runtime } = refundAgent([pay(250)], { journal, ledger });
    await runtime.approve((await runtime.run({ sessionId: 's', text: 'Go' })).waiting[0].id, {
      by: 'lead',
    });
    await refundAgent([], {
      ledger,
      journal: dyingAt(journal, ofType('call_finished')),
    }).runtime.resume('s');
    await runtime.settle((await runtime.resume('s')).waiting[0].id, {
      by: 'ops',
      outcome: 'not_happened',
    });
    expect((await runtime.resume('s')).waiting).toMatchObject([{ kind: 'approval' }]);
    expect(ledger).toEqual([250]);
  });

  test.for([
    ['rerun', 'rerun', 'completed', [20, 20]],
    ['rerun', 'settle', 'waiting', [20]],
    ['settle', 'rerun', 'waiting', [20]],
  ])('recorded as %s and declared as %s today, it ends %s', async ([then, today, status, paid]) => {
    const { ledger, restart } = await crashed(pay(20), { tool: { recovery: then } });
    expect(
      (await restart(['Done.'], { tool: { recovery: today } }).runtime.resume('s')).status,
    ).toBe(status);
    expect(ledger).toEqual(paid);
  });

  test('a rerun that the policy now denies ends as unknown, not as rejected', async () => {
    const { ledger, restart } = await crashed(pay(20), { tool: { recovery: 'rerun' } });
    const { runtime, model } = restart(['Sorry.'], { policy: [{ decision: 'deny' }] });
    expect((await runtime.resume('s')).waiting).toMatchObject([{ kind: 'unknown_outcome' }]);
    expect(lastLines(model).at(-1)).toMatch(/^tool: Outcome unknown/);
    expect(ledger).toEqual([20]);
  });

  test('a rerun that fails ends as unknown, since the first attempt may have happened', async () => {
    const { restart } = await crashed(pay(20), { tool: { recovery: 'rerun' } });
    const tool = { recovery: 'rerun', execute: () => Promise.reject(new Error('Refused.')) };
    const { waiting } = await restart(['Sorry.'], { tool }).runtime.resume('s');
    expect(waiting).toMatchObject([
      { kind: 'unknown_outcome', reason: expect.stringContaining('Refused.') },
    ]);
  });

  test('reconcile reads what the interrupted attempt observed', async () => {
    const after = ({ observations }) => observations.record({ ref: 'r1' });
    const reconcile = (_args, { observations }) => ({
      outcome: 'happened',
      result: observations.recorded,
    });
    const { restart } = await crashed(pay(20), { tool: { after, reconcile } });
    const { runtime, model } = restart(['Done.']);
    await runtime.resume('s');
    expect(lastLines(model).at(-1)).toBe('tool: [{"ref":"r1"}]');
  });

  test('a read is run again', async () => {
    // A read does not wait for its intent's commit, which takes its events within a turn of the loop.
    const execute = vi.fn(async () => {
      for (let turns = 0; turns < 5; turns++) await new Promise((resolve) => setImmediate(resolve));
      return 'read';
    });
    const { restart } = await crashed(call('lookup'), { tools: [readTool(execute)], policy: [] });
    expect((await restart(['Done.']).runtime.resume('s')).status).toBe('completed');
    expect(execute).toHaveBeenCalledTimes(2);
  });

  test.for([
    [() => ({ outcome: 'happened', result: 'found' }), 'completed', [20]],
    [() => ({ outcome: 'not_happened' }), 'completed', [20, 20]],
    [() => ({ outcome: 'unknown' }), 'waiting', [20]],
    [() => Promise.reject(new Error('Down.')), 'waiting', [20]],
    [() => undefined, 'waiting', [20]],
  ])('reconcile decides (%#)', async ([reconcile, status, paid]) => {
    const { ledger, restart } = await crashed(pay(20), { tool: { reconcile } });
    expect((await restart(['Done.']).runtime.resume('s')).status).toBe(status);
    expect(ledger).toEqual(paid);
  });

  test('"not happened" does not count while the old holder could still act', async () => {
    const tool = { timeoutMs: 30_000, reconcile: () => ({ outcome: 'not_happened' }) };
    const { ledger, restart } = await crashed(pay(20), { tool });
    const { runtime } = restart(['Done.'], { isGone: false });
    const elapsed = vi.spyOn(performance, 'now');
    for (const ms of [0, 89_999]) {
      elapsed.mockReturnValue(ms);
      expect((await runtime.resume('s')).status).toBe('waiting');
    }
    elapsed.mockReturnValue(90_000);
    expect(await runtime.resume('s')).toMatchObject({ status: 'completed', waiting: [] });
    expect(ledger).toEqual([20, 20]);
  });
});

describe('a lost outcome in a live run', () => {
  const reset = new TypeError('fetch failed', {
    cause: Object.assign(new Error('reset'), { code: 'ECONNRESET' }),
  });
  const portFailure = (commit) =>
    new PortFailure({ kind: 'unavailable', code: 'x', message: 'Lost.', commit });
  const throwing = (error) => ({ after: () => Promise.reject(error) });

  test.for([
    [{ timeoutMs: 5, after: never }, 'unknown'],
    [throwing(portFailure('unknown')), 'unknown'],
    [throwing(reset), 'unknown'],
    [throwing(portFailure('not_committed')), 'failure'],
    [throwing(new Error('Declined.')), 'failure'],
  ])('is recorded truthfully (%#)', async ([tool, status]) => {
    const { events, waiting } = await refundAgent([pay(20), 'Hm.'], { tool }).runtime.run({
      text: 'Go',
    });
    expect(events.find(ofType('call_finished')).outcome.status).toBe(status);
    expect(waiting).toHaveLength(status === 'unknown' ? 1 : 0);
  });

  test('makes that tool, and others that write the same, ask until it is settled', async () => {
    const ledger = [];
    const tools = [refundTool(ledger, throwing(reset)), refundTool(ledger, { name: 'credit' })];
    const credit = (order, amount) => call('credit', { order, amount });
    const script = [pay(1), calls(credit('8', 2), credit('7', 3), pay(4, '9')), 'Done.'];
    const { runtime, model } = refundAgent(script, { tools, policy: [{ decision: 'allow' }] });
    const { waiting } = await runtime.run({ sessionId: 's', text: 'Go' });
    expect(waiting.map(({ kind, args }) => [kind, args.amount])).toEqual([
      ['unknown_outcome', 1],
      ['approval', 3],
      ['approval', 4],
    ]);
    expect(ledger).toEqual([1, 2]);

    await runtime.deny(waiting[2].id, { by: 'ops' });
    await runtime.settle(waiting[0].id, { by: 'ops', outcome: 'not_happened' });
    expect(await runtime.resume('s')).toMatchObject({ status: 'completed', waiting: [] });
    expect(ledger).toEqual([1, 2, 3]);
    expect(lastLines(model).at(-1)).toMatch(/^user: A person checked .* it did not happen/);
  });

  test('is chased with the same key if the tool honours it, a bounded number of times', async () => {
    const keys = [];
    const after = ({ idempotencyKey }) => (keys.push(idempotencyKey), Promise.reject(reset));
    const { waiting } = await refundAgent([pay(20), 'Hm.'], {
      tool: { recovery: 'rerun', after },
    }).runtime.run({ text: 'Go' });
    expect(keys).toEqual([keys[0], keys[0], keys[0]]);
    expect(waiting).toMatchObject([{ kind: 'unknown_outcome' }]);
  });

  test('gets its late result as evidence', async () => {
    const reply = deferred();
    const { runtime } = refundAgent([pay(20), 'Hm.'], {
      tool: { timeoutMs: 5, after: () => reply.promise },
    });
    await runtime.run({ text: 'Go' });
    reply.resolve();
    await expect
      .poll(async () => (await runtime.waiting())[0].evidence, { timeout: 30_000 })
      .toEqual({ status: 'success', output: 'paid 20' });
  });

  test('a command that is killed and seen to die is a failure, not unknown', async () => {
    const controller = new AbortController();
    const execute = (_args, { signal }) =>
      new Promise((resolve) => {
        signal.onabort = () => setTimeout(resolve, 1, toolFailure('Killed.'));
        controller.abort();
      });
    const { runtime } = refundAgent([pay(1)], { tool: { effect: 'execute', execute } });
    const { events, waiting } = await runtime.run({ text: 'Go', abortSignal: controller.signal });
    expect(events.find(ofType('call_finished')).outcome).toMatchObject({
      status: 'failure',
      error: 'Killed.',
    });
    expect(waiting).toEqual([]);
  });

  test('an abort in mid-tool leaves a history that tells the truth, and the session goes on', async () => {
    const controller = new AbortController();
    let signal;
    const after = (context) => (({ signal } = context), controller.abort(), never());
    const { runtime, model, ledger } = refundAgent([calls(pay(1), pay(2)), 'I see.'], {
      tool: { after },
    });
    const aborted = await runtime.run({
      sessionId: 's',
      text: 'Go',
      abortSignal: controller.signal,
    });
    expect(aborted.failure).toMatchObject({ class: 'aborted', terminalStatus: 'aborted' });
    expect(signal.aborted).toBe(true);
    expect((await runtime.run({ sessionId: 's', text: 'And?' })).status).toBe('completed');
    expect(lastLines(model).slice(2)).toEqual([
      expect.stringMatching(/^tool: Outcome unknown/),
      expect.stringMatching(/^tool: Not run/),
      'user: And?',
    ]);
    expect(ledger).toEqual([1]);
  });
});
