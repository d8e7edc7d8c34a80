import { inProcessEngine, memoryJournal } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { PortFailure } from '../../src/index.ts';
import { call, deferred, dueIn, dyingAt, ofType, pay, refundAgent } from './fixtures.ts';

const REQUEST = { sessionId: 's', invocationId: 'i', text: 'Refund' };
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

describe('a submitted request', () => {
  test('is stored and due, and runs when it is advanced', async () => {
    const { runtime, model, ledger } = refundAgent([pay(20), 'Done.']);
    const ids = await runtime.submit(REQUEST);
    expect(model.requests).toEqual([]);
    expect(await runtime.status('s', 'i')).toEqual({ ...ids, status: 'running' });
    expect(await dueIn(runtime)).toEqual(['s']);

    expect(await runtime.advance('s')).toBe(true);
    expect(await runtime.status('s')).toMatchObject({ ...ids, finalOutput: 'Done.' });
    expect([ledger, await dueIn(runtime)]).toEqual([[20], []]);
  });

  test('may be repeated before, during and after its run, but not changed', async () => {
    const [asked, answer] = [deferred(), deferred()];
    const { runtime } = refundAgent([() => (asked.resolve(), answer.promise)]);
    const [first, second] = await Promise.all([runtime.submit(REQUEST), runtime.submit(REQUEST)]);
    const advancing = runtime.advance('s');
    await asked.promise;
    const changed = runtime.submit({ ...REQUEST, text: 'Other' });
    await expect(changed).rejects.toMatchObject({ code: 'invocation_conflict' });
    const third = await runtime.submit(REQUEST);
    expect(await runtime.advance('s')).toBe(false);
    answer.resolve('Done.');
    await advancing;
    expect([second, third, await runtime.submit(REQUEST)]).toEqual([first, first, first]);
    expect(await dueIn(runtime)).toEqual([]);
  });

  test('is not displaced by the next', async () => {
    const { runtime } = refundAgent([]);
    await runtime.submit(REQUEST);
    for (const start of [runtime.submit, runtime.run]) {
      await expect(start({ sessionId: 's', text: 'Next' })).rejects.toMatchObject({
        code: 'session_busy',
      });
    }
  });

  test('can be cancelled before it runs', async () => {
    const { runtime } = refundAgent([]);
    await runtime.submit(REQUEST);
    await runtime.cancel('s');
    expect((await runtime.status('s')).failure.class).toBe('cancelled');
  });

  test('is rejected if it is invalid', async () => {
    const { runtime } = refundAgent([]);
    for (const request of [
      { sessionId: 's' },
      { text: ' ' },
      { text: 'Go', abortSignal: AbortSignal.abort() },
      undefined,
    ])
      await expect(runtime.submit(request)).rejects.toMatchObject({ code: 'request_invalid' });
  });
});

describe('a session is due', () => {
  test('once its request is answered, and advancing it before that records nothing', async () => {
    const { runtime, ledger } = refundAgent([pay(250), 'Done.']);
    const { waiting, events } = await runtime.run(REQUEST);
    expect([await dueIn(runtime), await runtime.advance('s')]).toEqual([[], true]);
    expect(await runtime.events('s')).toHaveLength(events.length);
    expect(await runtime.status('s')).toMatchObject({
      status: 'waiting',
      waiting: [{ id: waiting[0].id }],
    });

    await runtime.approve(waiting[0].id, { by: 'manager' });
    expect(await dueIn(runtime)).toEqual(['s']);
    expect((await runtime.status('s')).status).toBe('running');
    await runtime.advance('s');
    expect(ledger).toEqual([250]);
  });

  test('when an answer was stored by a process that then died', async () => {
    const journal = memoryJournal();
    const { runtime, ledger } = refundAgent([pay(250), 'Done.'], { journal });
    const { waiting } = await runtime.run(REQUEST);
    const doomed = faultyJournal(journal, ({ kind }) => kind === 'claim' && 'crash_before');
    const sender = refundAgent([], { journal: doomed }).runtime;
    await expect(sender.approve(waiting[0].id, { by: 'manager' })).rejects.toThrow(/crashed/);
    expect(await dueIn(runtime)).toEqual(['s']);
    await runtime.advance('s');
    expect(ledger).toEqual([250]);
  });

  test("when its child's request is answered", async () => {
    const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(250), 'Paid.', 'Done.'];
    const policy = [{ tool: 'delegate', decision: 'allow' }];
    const { runtime, ledger } = refundAgent(script, { agents: { clerk: {} }, policy });
    const { waiting } = await runtime.run(REQUEST);
    await runtime.approve(waiting[0].id, { by: 'manager' });
    expect(await dueIn(runtime)).toEqual(['s']);
    await runtime.advance('s');
    expect([ledger, await dueIn(runtime)]).toEqual([[250], []]);
  });

  test('when a message has missed its turn', async () => {
    const { runtime } = refundAgent(['One.', 'Two.']);
    await runtime.run(REQUEST);
    await runtime.steer('s', { text: 'More' });
    expect((await runtime.status('s', 'i')).finalOutput).toBe('One.');
    await runtime.advance('s');
    expect((await runtime.status('s')).finalOutput).toBe('Two.');
  });

  test("but not after a provider's failure, which has had its retries", async () => {
    const terms = { kind: 'unavailable', message: 'Down.', commit: 'not_committed' };
    const { runtime } = refundAgent([new PortFailure({ code: 'provider_error', ...terms })]);
    await runtime.submit(REQUEST);
    expect([await runtime.advance('s'), await dueIn(runtime)]).toEqual([true, []]);
    expect((await runtime.status('s')).failure.class).toBe('provider_error');
  });
});

describe('advancing', () => {
  test("a session at rest does not turn away the session's next request", async () => {
    const { runtime } = refundAgent(['One.']);
    await runtime.run(REQUEST);
    const advancing = runtime.advance('s');
    await new Promise(setImmediate);
    await expect(runtime.submit({ sessionId: 's', text: 'Next' })).resolves.toBeDefined();
    expect(await advancing).toBe(true);
  });

  test('rejects if the run cannot store how it ended, since nothing else would tell', async () => {
    const journal = memoryJournal();
    await refundAgent([], { journal }).runtime.submit(REQUEST);
    const failing = dyingAt(journal, ofType('model_response'));
    const { runtime } = refundAgent(['Done.'], { journal: failing });
    await expect(runtime.advance('s')).rejects.toThrow('crashed');
  });

  test('carries out a cancel that came as the provider failed', async () => {
    const journal = memoryJournal();
    let cancelling;
    const claim = async (...given) => {
      const held = await journal.claim(...given);
      async function append(commit) {
        if (commit.release) await (cancelling ??= refundAgent([], { journal }).runtime.cancel('s'));
        return held.append(commit);
      }
      return { ...held, append };
    };
    const terms = { kind: 'unavailable', message: 'Down.', commit: 'not_committed' };
    const script = [new PortFailure({ code: 'provider_error', ...terms })];
    const { runtime } = refundAgent(script, { journal: { ...journal, claim } });
    await runtime.run(REQUEST);
    expect(await dueIn(runtime)).toEqual(['s']);
    await runtime.advance('s');
    expect((await runtime.status('s')).failure.class).toBe('cancelled');
  });
});

test('a parent that fails to verify hides no other due session', async () => {
  const journal = memoryJournal();
  const script = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(250)];
  const policy = [{ tool: 'delegate', decision: 'allow' }];
  const { runtime } = refundAgent(script, { journal, agents: { clerk: {} }, policy });
  const { waiting } = await runtime.run(REQUEST);
  await runtime.approve(waiting[0].id, { by: 'manager' });
  await runtime.submit({ sessionId: 'z', text: 'Go' });
  (await journal.read('s')).records[0].body += ' ';
  expect(await dueIn(runtime)).toEqual(['z']);
});

test.each([
  ['a run', [pay(20)], ['Done.']],
  ['a child', [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(20)], ['Paid.', 'Done.']],
])('draining lets %s finish its action, and another process goes on', async (_, before, rest) => {
  const [paying, paid] = [deferred(), deferred()];
  const shared = {
    journal: memoryJournal(),
    agents: { clerk: {} },
    policy: [{ decision: 'allow' }],
  };
  const after = () => (paying.resolve(), paid.promise);
  const { runtime, ledger } = refundAgent(before, { ...shared, tool: { after } });
  await runtime.submit(REQUEST);
  const advancing = runtime.advance('s');
  await paying.promise;
  const draining = runtime.drain();
  paid.resolve();
  await draining;
  expect([await advancing, await runtime.advance('s')]).toEqual([false, false]);

  const next = refundAgent(rest, { ...shared, ledger }).runtime;
  expect(new Set(await dueIn(next))).toEqual(new Set(['s']));
  await next.advance('s');
  expect(await next.status('s')).toMatchObject({ finalOutput: 'Done.', waiting: [] });
  expect(ledger).toEqual([20]);
});

describe('the in-process engine', () => {
  function engineFor(runtime, options) {
    const engine = inProcessEngine({ sweepIntervalMs: 5, ...options });
    onTestFinished(() => engine.close());
    return engine.work(runtime).then(() => engine);
  }

  test('finds sessions that nobody woke, and keeps to its limit', async () => {
    const load = { now: 0, most: 0 };
    const { runtime } = refundAgent(async () => {
      load.most = Math.max(load.most, ++load.now);
      await new Promise((resolve) => setTimeout(resolve, 20));
      load.now--;
      return 'Done.';
    });
    for (const sessionId of 'abcde') await runtime.submit({ sessionId, text: 'Go' });
    await engineFor(runtime, { maxConcurrentRuns: 2 });
    await eventually(async () =>
      expect((await runtime.sessions()).map(({ status }) => status)).toEqual(Array(5).fill('idle')),
    );
    expect(load.most).toBe(2);
  });

  test('advances a session again if it is woken during a run', async () => {
    const first = deferred();
    const advance = vi.fn().mockReturnValueOnce(first.promise).mockResolvedValue(true);
    const engine = await engineFor({ advance, due: async function* () {} });
    for (let times = 0; times < 3; times++) await engine.wake('s');
    first.resolve(true);
    await eventually(() => expect(advance).toHaveBeenCalledTimes(2));
  });

  test('ticks once in each minute, and not at every sweep', async () => {
    const now = vi.spyOn(Date, 'now').mockReturnValue(0);
    onTestFinished(() => now.mockRestore());
    const [tick, due] = [vi.fn(async () => {}), vi.fn(async function* () {})];
    await engineFor({ advance: vi.fn(), due, tick });
    await eventually(() => expect(due.mock.calls.length).toBeGreaterThan(3));
    expect(tick).toHaveBeenCalledTimes(1);
    now.mockReturnValue(60_000);
    await eventually(() => expect(tick).toHaveBeenCalledTimes(2));
  });

  test('goes on if onError throws', async () => {
    const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    onTestFinished(() => warning.mockRestore());
    const advance = vi.fn().mockRejectedValue(new Error('No.'));
    const onError = () => JSON.parse('');
    const options = { onError, maxConcurrentRuns: 1 };
    const engine = await engineFor({ advance, due: async function* () {} }, options);
    for (const sessionId of 'ab') await engine.wake(sessionId);
    await eventually(() => expect(advance.mock.calls).toEqual([['a'], ['b']]));
  });

  test('reports a session that cannot run once, and not at every sweep', async () => {
    const onError = vi.fn();
    const due = vi.fn(async function* () {
      yield 's';
    });
    await engineFor({ advance: async () => Promise.reject(new Error('No.')), due }, { onError });
    await eventually(() => expect(due.mock.calls.length).toBeGreaterThan(3));
    expect(onError.mock.calls).toEqual([[new Error('No.'), 's']]);
  });

  test('tries such a session again after 30 s, although the clock is set back', async () => {
    vi.useFakeTimers({ toFake: ['Date', 'performance'] });
    onTestFinished(() => vi.useRealTimers());
    const onError = vi.fn();
    async function* due() {
      yield 's';
    }
    await engineFor({ advance: async () => Promise.reject(new Error('No.')), due }, { onError });
    await eventually(() => expect(onError).toHaveBeenCalledOnce());
    vi.setSystemTime(Date.now() - 3_600_000);
    vi.advanceTimersByTime(30_000);
    await eventually(() => expect(onError).toHaveBeenCalledTimes(2));
  });
});
