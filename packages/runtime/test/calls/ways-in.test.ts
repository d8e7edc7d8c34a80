// What a direct call gives to the guard, the proxy and the hooks.
import {
  createRuntime,
  defineTool,
  memoryJournal,
  toolFailure,
  toolResult,
} from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { deferred, dyingAt, never, ofType, refundTool } from '../runs/fixtures.ts';
import { by, desk, refund } from './desk.ts';

const ALLOW = { defaultDecision: 'allow' };
const DAY_MS = 24 * 60 * 60 * 1000;

const toolOf = (name, execute, more = {}) =>
  defineTool({
    name,
    description: name,
    input: z.looseObject({}),
    effect: 'external',
    execute,
    ...more,
  });

const bare = (options = {}) => createRuntime({ journal: memoryJournal(), ...options });

async function firstRequest(runtime) {
  return vi.waitUntil(async () => (await runtime.waiting())[0], { interval: 2, timeout: 20_000 });
}

describe('a tool that comes with its call', () => {
  test('passes the gate, and is run by the handler of the request that goes on', async () => {
    const runtime = bare();
    const { entry, handler } = toolOf('ship', () => 'first');
    const first = await runtime.call({ tool: { entry, handler }, sessionId: 's' });
    expect(first.status).toBe('waiting');
    await runtime.approve(first.waiting[0].id, by);

    const again = { entry, handler: toolOf('ship', () => 'second').handler };
    expect(await runtime.call({ tool: again, sessionId: 's' })).toMatchObject({
      callId: first.callId,
      output: 'second',
      joined: true,
    });
  });

  test('is left to its maker by an engine, even one that has a tool of that name', async () => {
    const journal = memoryJournal();
    const [maker, ledger] = [bare({ journal }), []];
    const engine = bare({ journal, tools: [refundTool(ledger)] });
    const { waiting } = await maker.call(refund(250, { tool: refundTool([]) }));
    await engine.approve(waiting[0].id, by);
    expect(await engine.sessions({ status: 'due' })).toEqual([]);
    expect(await engine.advance('s')).toBe(true);
    expect(ledger).toEqual([]);
  });

  test('is ended by an engine once it is denied', async () => {
    const runtime = bare();
    const { waiting } = await runtime.call(refund(250, { tool: refundTool([]) }));
    await runtime.deny(waiting[0].id, by);
    await runtime.advance('s');
    expect(await runtime.receipts('s')).toMatchObject([{ outcome: { code: 'approval_denied' } }]);
    expect(await runtime.sessions({ status: 'due' })).toEqual([]);
  });

  test.each([
    ['an engine', (runtime) => runtime.advance('s')],
    [
      'a call of another tool',
      (runtime) => runtime.call({ tool: toolOf('b', vi.fn()), sessionId: 's' }),
    ],
  ])('is put in doubt after a crash by %s', async (_, goOn) => {
    const [journal, ledger] = [memoryJournal(), []];
    const dying = bare({ ...ALLOW, journal: dyingAt(journal, ofType('call_finished')) });
    await expect(dying.call(refund(20, { tool: refundTool(ledger) }))).rejects.toThrow();

    const runtime = bare({ ...ALLOW, journal });
    await goOn(runtime);
    expect(await runtime.waiting()).toContainEqual(
      expect.objectContaining({ kind: 'unknown_outcome', tool: 'refund' }),
    );
    expect((await runtime.call(refund(20, { tool: refundTool(ledger) }))).status).toBe('waiting');
    expect(ledger).toHaveLength(1);
  });

  test('runs in place of the runtime’s own, if it has the same definition', async () => {
    const [{ runtime, ledger }, brought] = [desk(), []];
    await runtime.call(refund(20, { tool: refundTool(brought) }));
    expect({ brought, ledger }).toEqual({ brought: [20], ledger: [] });
  });

  test('is refused if the runtime has another of that name, or would forget its action', async () => {
    const request = refund(20, { tool: refundTool([], { input: z.looseObject({}) }) });
    await expect(desk().runtime.call(request)).rejects.toMatchObject({ code: 'tool_duplicate' });
    await expect(createRuntime({}).call(request)).rejects.toThrow(/needs a `journal`/);
  });

  test('cannot slip its commands past a rule', async () => {
    const commands = async () => ({ commands: [['rm', 'x']] });
    const shell = (name) => toolOf(name, vi.fn(), { effect: 'execute', commands });
    const policy = [{ command: 'rm', decision: 'deny' }];
    const runtime = bare({ ...ALLOW, policy, tools: [shell('own')] });
    expect((await runtime.call({ tool: shell('other') })).code).toBe('policy_denied');
    expect((await runtime.call({ tool: toolOf('plain', vi.fn()) })).status).toBe('success');
  });
});

describe('a call that is held', () => {
  test('goes on when a person approves it in another runtime, and says so once', async () => {
    const [journal, onWaiting] = [memoryJournal(), vi.fn()];
    const { runtime, ledger } = desk({ journal, onWaiting });
    const held = runtime.call(refund(250, { waitMs: 60_000 }));
    const other = desk({ journal }).runtime;
    await other.approve((await firstRequest(other)).id, by);
    expect(await held).toMatchObject({ status: 'success', joined: false });
    expect([ledger.length, onWaiting.mock.calls.length]).toEqual([1, 1]);
  });

  test('is held again while it needs a second person', async () => {
    const policy = [{ tool: 'refund', decision: 'ask', approvers: 2 }];
    const { runtime } = desk({ policy });
    const held = runtime.call(refund(250, { waitMs: 60_000 }));
    const { id } = await firstRequest(runtime);
    await runtime.approve(id, { by: 'one' });
    await runtime.approve(id, { by: 'two' });
    expect((await held).status).toBe('success');
  });

  test('acts once for two requests that are both held', async () => {
    const { runtime, ledger } = desk();
    const held = [1, 2].map(() => runtime.call(refund(250, { waitMs: 60_000 })));
    await runtime.approve((await firstRequest(runtime)).id, by);
    expect(await Promise.all(held)).toMatchObject([{ status: 'success' }, { status: 'success' }]);
    expect(ledger).toHaveLength(1);
  });

  test.each([
    ['denied', (runtime, id) => runtime.deny(id, by)],
    ['cancelled', (runtime) => runtime.cancel('s')],
  ])('ends when it is %s', async (_, end) => {
    const { runtime } = desk();
    const held = runtime.call(refund(250, { waitMs: 60_000 }));
    await end(runtime, (await firstRequest(runtime)).id);
    expect((await held).status).toBe('rejected');
  });

  test('names its request, and says to call again, once the time is up', async () => {
    const { status, message, waiting } = await desk().runtime.call(refund(250, { waitMs: 5 }));
    expect(status).toBe('waiting');
    expect(message).toContain(waiting[0].id);
    expect(message).toMatch(/has not run.*same call again later/);
  });

  test.each(['abort', 'drain', 'close'])('stays open after an early %s', async (how) => {
    const [controller, told] = [new AbortController(), deferred()];
    const { runtime } = desk({ onWaiting: told.resolve });
    const held = runtime.call(refund(250, { waitMs: 60_000, abortSignal: controller.signal }));
    await told.promise;
    await (how === 'abort' ? controller.abort() : runtime[how]());
    expect(await held).toMatchObject({ status: 'waiting', waiting: [{ kind: 'approval' }] });
  });
});

describe('a reply that is delivered', () => {
  test('is stored first, and then costs no commit that must be synced', async () => {
    const [journal, commits] = [memoryJournal(), []];
    const claim = async (...given) => {
      const held = await journal.claim(...given);
      const append = (commit) => {
        commits.push(commit.mayBeLost ? 'unsynced' : 'synced');
        return held.append(commit);
      };
      return { ...held, append };
    };
    const { runtime } = desk({ journal: { ...faultyJournal(journal, () => {}), claim } });
    await runtime.call(refund(20, { deliver: () => commits.push('delivered') }));
    expect(commits).toEqual(['synced', 'synced', 'delivered', 'unsynced']);
    expect((await runtime.call(refund(20))).waiting).toMatchObject([{ repeats: 1 }]);
  });

  test('is given again if the delivery fails', async () => {
    const { runtime, ledger } = desk();
    const deliver = () => Promise.reject(new Error('broken pipe'));
    await expect(runtime.call(refund(20, { deliver }))).rejects.toThrow('broken pipe');
    expect(await runtime.call(refund(20))).toMatchObject({ output: 'paid 20', joined: true });
    expect(ledger).toHaveLength(1);
  });

  test('is given again if the request is aborted meanwhile', async () => {
    const [{ runtime, ledger }, controller] = [desk(), new AbortController()];
    const deliver = () => (controller.abort(), never());
    await runtime.call(refund(20, { deliver, abortSignal: controller.signal }));
    expect(await runtime.call(refund(20))).toMatchObject({ output: 'paid 20', joined: true });
    expect(ledger).toHaveLength(1);
  });

  test.each([
    [20, 'success'],
    [250, 'waiting'],
    ['twenty', 'rejected'],
  ])('goes to `deliver` once: %s gives %s', async (amount, status) => {
    const deliver = vi.fn();
    const reply = await desk().runtime.call(refund(amount, { deliver }));
    expect(reply.status).toBe(status);
    expect(deliver.mock.calls).toEqual([[reply]]);
  });
});

describe('what a tool gives besides its result', () => {
  const secrets = ['hunter2-hunter2'];

  test('progress reaches the maker without secrets, and a faulty listener fails nothing', async () => {
    const tool = toolOf('build', (_, call) => {
      call.progress({ progress: 1, total: 2, message: `with ${secrets[0]}` });
      return 'built';
    });
    const onProgress = vi.fn(() => Promise.reject(new Error('gone')));
    const reply = await bare({ ...ALLOW, secrets }).call({ tool, onProgress });
    expect(reply.output).toBe('built');
    expect(onProgress.mock.calls).toEqual([
      [{ progress: 1, total: 2, message: 'with [redacted]' }],
    ]);
  });

  test.each([
    ['success', toolResult],
    ['failure', toolFailure],
  ])('the details of a %s are in each reply, and not in the receipt', async (status, report) => {
    const tool = toolOf('build', () => report('no', { details: { log: [secrets[0], 7] } }));
    const runtime = bare({ ...ALLOW, secrets });
    const request = { tool, sessionId: 's', idempotencyKey: 'k' };
    for (const joined of [false, true]) {
      const details = { log: ['[redacted]', 7] };
      expect(await runtime.call(request)).toMatchObject({ status, details, joined });
    }
    expect((await runtime.receipts('s'))[0].outcome).not.toHaveProperty('details');
  });
});

describe('a series', () => {
  function overDays(options = {}) {
    const clock = { time: Date.UTC(2030, 0, 1, 23, 59) };
    const [journal, ledger] = [memoryJournal(), []];
    const start = () => desk({ journal, ledger, now: () => clock.time, ...options }).runtime;
    const pay = (amount, more) =>
      refund(amount, { sessionId: undefined, series: 'editor', ...more });
    return { start, pay, ledger, nextDay: () => (clock.time += DAY_MS) };
  }

  test('is one session in any process, and another for each caller and set of attributes', async () => {
    const { start, pay } = overDays();
    const others = [{ authority: { caller: 'ann' } }, { attributes: { a: 1 } }, { series: 'b' }];
    const ids = [];
    for (const [amount, more] of [{}, {}, ...others].entries())
      ids.push((await start().call(pay(amount + 1, more))).sessionId);
    expect(ids[0]).toMatch(/^editor-/);
    expect(ids[1]).toBe(ids[0]);
    expect(new Set(ids).size).toBe(4);
  });

  test('joins a call that has waited for days, while others went on', async () => {
    const { start, pay, ledger, nextDay } = overDays();
    const runtime = start();
    const first = await runtime.call(pay(250));
    const days = new Set([first.sessionId]);
    for (const amount of [1, 2, 3, 4]) {
      nextDay();
      days.add((await runtime.call(pay(amount))).sessionId);
    }
    expect(days.size).toBe(5);
    await runtime.approve(first.waiting[0].id, by);
    expect(await start().call(pay(250))).toMatchObject({ callId: first.callId, status: 'success' });
    expect(ledger).toHaveLength(5);
  });

  test('knows a repeat of any earlier day, though it reads only the last session', async () => {
    const { start, pay, nextDay } = overDays();
    const runtime = start();
    for (const amount of [1, 2, 3, 4, 5, 6]) {
      await runtime.call(pay(amount));
      nextDay();
    }
    let reply;
    for (const amount of [1, 2, 3, 4, 5, 6]) {
      reply = await runtime.call(pay(amount));
      expect(reply.waiting).toMatchObject([{ rules: ['repeat'], repeats: 1 }]);
    }
    expect((await runtime.events(reply.sessionId))[0].follows.sessionIds).toHaveLength(1);
  });

  test('heeds an unknown outcome until it is settled, however old', async () => {
    const after = vi.fn().mockRejectedValueOnce(new Error('HTTP 504'));
    const { start, pay, nextDay } = overDays({ tool: { after } });
    const runtime = start();
    const [doubt] = (await runtime.call(pay(20))).waiting;
    for (let day = 1; day < 12; day++) {
      nextDay();
      expect((await runtime.call(pay(day))).waiting).toMatchObject([
        { rules: ['unknown_outcome'] },
      ]);
    }
    await runtime.settle(doubt.id, { ...by, outcome: 'happened' });
    expect((await runtime.call(pay(50))).status).toBe('success');
  });

  test('has `last` look past midnight, and replay agrees', async () => {
    const policy = [{ tool: 'refund', when: "last('lookup') == null", decision: 'deny' }];
    const { start, pay, nextDay } = overDays({ ...ALLOW, policy });
    await start().call({ tool: 'lookup', series: 'editor' });
    nextDay();
    const { status, sessionId } = await start().call(pay(1));
    expect([status, await start().replayPolicy(sessionId)]).toEqual(['success', []]);
  });

  test('stays tainted past midnight', async () => {
    const policy = [{ when: 'tainted', decision: 'deny' }];
    const { start, pay, nextDay } = overDays({ ...ALLOW, policy, tool: { untrusted: true } });
    expect((await start().call(pay(1))).status).toBe('success');
    nextDay();
    expect((await start().call(pay(2))).code).toBe('policy_denied');
  });

  test('moves on from a session that has grown large, and keeps its keys', async () => {
    const { start, pay, ledger } = overDays();
    const runtime = start();
    const first = await runtime.call(pay(20, { idempotencyKey: 'k' }));
    const shot = toolOf('shot', () => 'pixel '.repeat(400_000), { effect: 'read' });
    await runtime.call({ tool: shot, series: 'editor' });
    expect((await runtime.call(pay(21))).sessionId).not.toBe(first.sessionId);
    expect((await runtime.call(pay(20, { idempotencyKey: 'k' }))).callId).toBe(first.callId);
    expect(ledger).toHaveLength(2);
  });

  test('cannot be given with a session', async () => {
    await expect(desk().runtime.call(refund(1, { series: 'a' }))).rejects.toThrow(/one of them/);
  });
});

describe('a call that is run outside', () => {
  const shell = toolOf('Bash', () => expect.unreachable(), { effect: 'execute', timeoutMs: 1000 });
  const run = (command, reference, tool = shell) => ({
    tool,
    args: { command },
    sessionId: 's',
    reference,
  });
  function processes(options = ALLOW) {
    const journal = memoryJournal();
    return () => bare({ journal, ...options });
  }
  const outcomes = async (runtime) =>
    (await runtime.receipts('s')).map(({ outcome }) => outcome.status);

  test('starts in one process, and has its outcome from another', async () => {
    const next = processes({ ...ALLOW, secrets: ['hunter2-hunter2'] });
    expect((await next().outside.start(run('ls', 'a'))).status).toBe('started');
    expect((await next().outside.start(run('ls', 'a'))).status).toBe('started');
    expect(await next().sessions({ status: 'due' })).toEqual([]);
    const report = { sessionId: 's', reference: 'a', result: 'hunter2-hunter2' };
    expect(await next().outside.finish(report)).toBe(true);
    expect(await next().outside.finish(report)).toBe(false);
    expect(await next().receipts('s')).toMatchObject([{ outcome: { summary: '[redacted]' } }]);
    expect((await next().outside.start(run('ls', 'b'))).joined).toBe(false);
  });

  test('starts only once it is approved, with the edit, and is found by what ran', async () => {
    const next = processes({});
    const { waiting } = await next().outside.start(run('rm -r .'));
    await next().approve(waiting[0].id, { ...by, args: { command: 'rm x' } });
    expect(await next().outside.start(run('rm -r .'))).toMatchObject({
      status: 'started',
      editedArgs: { command: 'rm x' },
    });
    const report = { sessionId: 's', tool: 'Bash', args: { command: 'rm x' } };
    expect(await next().outside.finish({ ...report, result: toolFailure('no x') })).toBe(true);
    expect(await outcomes(next())).toEqual(['failure']);
  });

  test('with no report, holds up the identical action and no other', async () => {
    const next = processes();
    await next().outside.start(run('deploy', 'a'));
    const again = await next().outside.start(run('deploy', 'b'));
    expect(again).toMatchObject({ status: 'waiting', waiting: [{ kind: 'unknown_outcome' }] });
    expect((await next().outside.start(run('ls', 'c'))).status).toBe('started');

    await next().settle(again.waiting[0].id, { ...by, outcome: 'not_happened' });
    expect((await next().outside.start(run('deploy', 'd'))).status).toBe('started');
  });

  test('is in doubt once it is overdue or given up, until its report comes after all', async () => {
    const clock = { time: 0 };
    const next = processes({ ...ALLOW, now: () => clock.time });
    await next().outside.start(run('one', 'a'));
    await next().outside.start(run('two', 'b'));
    expect(await next().waiting()).toEqual([]);
    clock.time = 1001;
    await next().outside.start(run('three', 'c'));
    expect(await next().waiting()).toHaveLength(2);
    await next().outside.giveUp('s');
    expect(await next().waiting()).toHaveLength(3);

    for (const reference of 'abc') await next().outside.finish({ sessionId: 's', reference });
    expect(await next().waiting()).toEqual([]);
    expect(await outcomes(next())).toEqual(['success', 'success', 'success']);
  });

  test('keeps a report that comes after a cancel as evidence', async () => {
    const next = processes();
    await next().outside.start(run('deploy', 'a'));
    await next().cancel('s');
    expect(await next().outside.finish({ sessionId: 's', reference: 'a', result: 'ok' })).toBe(
      true,
    );
    expect(await next().waiting()).toMatchObject([{ evidence: { output: 'ok' } }]);
  });

  test('lets identical reads overlap, and asks nobody about one that is lost', async () => {
    const [next, read] = [processes(), toolOf('Read', vi.fn(), { effect: 'read' })];
    for (const reference of 'ab')
      expect((await next().outside.start(run('x', reference, read))).status).toBe('started');
    await next().outside.finish({ sessionId: 's', reference: 'a' });
    await next().outside.giveUp('s');
    expect([await outcomes(next()), await next().waiting()]).toEqual([['success', 'failure'], []]);
    expect((await next().outside.start(run('x', 'c', read))).status).toBe('started');
  });
});

describe('a prompt that someone else shows', () => {
  function shipping(options) {
    const [runtime, ship] = [bare(options), vi.fn(() => 'shipped')];
    const request = { tool: toolOf('ship', ship), sessionId: 's' };
    const ask = (reference) => runtime.outside.ask({ ...request, reference });
    return { runtime, ship, request, ask };
  }

  test('is known by its reference for as long as its request is open', async () => {
    const { runtime, ship, request, ask } = shipping();
    const { id, callId } = await ask('a');
    expect(await runtime.outside.asked('a')).toMatchObject([{ id }]);
    expect(await runtime.outside.asked('b', 's')).toEqual([]);
    await runtime.approve(id, by);
    expect([await runtime.outside.asked('a', 's'), await ask('b')]).toEqual([[], undefined]);
    expect(ship).not.toHaveBeenCalled();
    expect(await runtime.call(request)).toMatchObject({ callId, output: 'shipped' });
  });

  test('starts nothing that is allowed, and is not asked about a repeat', async () => {
    const { runtime, ship, request, ask } = shipping(ALLOW);
    expect(await ask('a')).toBeUndefined();
    expect(ship).not.toHaveBeenCalled();
    await runtime.call(request);
    expect(await ask('b')).toBeUndefined();
    expect(await runtime.waiting()).toMatchObject([{ repeats: 1 }]);
    expect(await runtime.outside.asked('b')).toEqual([]);
  });

  test('leaves a denial for the call that follows', async () => {
    const { runtime, request, ask } = shipping();
    await runtime.deny((await ask('a')).id, by);
    expect(await ask('b')).toBeUndefined();
    expect(await runtime.call(request)).toMatchObject({ code: 'approval_denied' });
  });
});
