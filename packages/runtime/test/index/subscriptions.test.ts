import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, deferred, never, pay, sweep } from '../runs/fixtures.ts';
import { by, office, outage } from './office.ts';

const GO = { sessionId: 's', text: 'Go' };
const DAY_MS = 86_400_000;

const lineOf = ({ type, data }) =>
  [type, data.how ?? data.role ?? data.failure?.class ?? data.status].filter(Boolean).join(' ');

/** Closing a subscriber delivers what there is, so no test waits for a poll. */
async function heardBy(runtime, options = {}) {
  const heard = [];
  await (await runtime.subscribe({ deliver: (one) => heard.push(one), ...options })).close();
  return heard;
}
const linesOf = async (runtime, options?) => (await heardBy(runtime, options)).map(lineOf);
const undeliveredIn = async (runtime) => (await runtime.vitals()).undelivered;

/** A store with a subscription that no process is delivering for. */
async function subscribed(script?, options?) {
  const rig = office(script, { runtime: options });
  await heardBy(rig.runtime);
  return rig;
}

function fakeClock() {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a subscriber hears', () => {
  test('of a request that has closed again, and of nothing that was said or asked for', async () => {
    const { runtime, open } = await subscribed([pay(250, 'PRIVATE'), 'PRIVATE']);
    const attributes = { customer: 'c-88' };
    const worker = open();
    const { waiting, invocationId } = await worker.run({ ...GO, text: 'PRIVATE', attributes });
    const [{ id }] = waiting;
    await open().approve(id, { ...by, reason: 'PRIVATE' });
    await worker.resume('s');

    const heard = await heardBy(runtime);
    const request = { id, sessionId: 's', kind: 'approval', tool: 'refund', attributes };
    expect(heard).toMatchObject([
      { type: 'request.opened', time: waiting[0].openedAt, data: { ...request, repeats: 0 } },
      { type: 'request.closed', data: { ...request, how: 'approved', by: 'lead' } },
      { type: 'execution.ended', data: { invocationId, status: 'completed', attributes } },
    ]);
    expect(JSON.stringify(heard)).not.toContain('PRIVATE');
    expect(new Set(heard.map((one) => /^evt_[\da-f]{32}$/.exec(one.id)[0])).size).toBe(3);
  });

  test.each([
    ['denied', (runtime, id) => runtime.deny(id, by)],
    ['edited', (runtime, id) => runtime.approve(id, { ...by, args: { order: '7', amount: 5 } })],
    ['void', (runtime) => runtime.steer('s', { text: 'Stop' })],
    ['withdrawn', (runtime) => runtime.aside('s', { text: 'Never mind' })],
  ])('that a request was %s', async (how, close) => {
    const withdrawal = how === 'withdrawn' ? [call('withdraw_call', { calls: [1] })] : [];
    const { runtime } = await subscribed([pay(250), ...withdrawal, 'Done.']);
    await close(runtime, (await runtime.run(GO)).waiting[0].id);
    await sweep(runtime);
    expect(await linesOf(runtime)).toEqual([
      'request.opened',
      `request.closed ${how}`,
      'execution.ended completed',
    ]);
  });

  test('of a close only with the last approval that is needed', async () => {
    const policy = [{ tool: 'refund', decision: 'ask', approvers: 2 }];
    const { runtime, refund } = await subscribed([], { policy });
    await refund('s');
    const [{ id }] = await runtime.waiting();
    await runtime.approve(id, { by: 'ann' });
    expect(await linesOf(runtime)).toEqual(['request.opened']);
    await runtime.approve(id, { by: 'bob' });
    expect(await heardBy(runtime)).toMatchObject([{ data: { how: 'approved', by: 'bob' } }]);
  });

  test('of an escalation and an expiry', async () => {
    const timers = { expiresIn: '2d', escalate: { after: '1d', role: 'manager' } };
    const policy = [{ tool: 'refund', decision: 'ask', ...timers }];
    const { runtime, clock } = await subscribed([pay(20), 'Sorry.'], { policy });
    const [{ expiresAt }] = (await runtime.run(GO)).waiting;
    for (let day = 0; day < 2; day++) {
      clock.time += DAY_MS;
      await sweep(runtime);
    }
    const heard = await heardBy(runtime);
    expect(heard[0].data.expiresAt).toBe(expiresAt);
    expect(heard.map(lineOf)).toEqual([
      'request.opened',
      'request.escalated manager',
      'request.expired',
      'request.closed expired',
      'execution.ended completed',
    ]);
  });

  test.each(['person', 'tool'])('that a %s has settled an unknown outcome', async (who) => {
    const finding = { outcome: 'unknown' };
    const tool = { timeoutMs: 20, after: never, reconcile: () => finding };
    const { runtime, refund, clock } = await subscribed([], { tool });
    await refund('s');
    const [{ id }] = await runtime.waiting();
    if (who === 'person') await runtime.settle(id, { ...by, outcome: 'happened' });
    finding.outcome = 'happened';
    clock.time += DAY_MS;
    await sweep(runtime);
    expect(await heardBy(runtime)).toMatchObject([
      { type: 'request.opened', data: { kind: 'unknown_outcome' } },
      { type: 'request.closed', data: { how: 'settled' } },
    ]);
  });

  test.each([
    ['approved', ['Paid.'], (runtime, id) => runtime.approve(id, by)],
    ['void', [], (runtime) => runtime.steer('s', { text: 'Stop' })],
    [
      'withdrawn',
      [call('withdraw_call', { calls: [1] }), 'Stopped.'],
      (runtime) => runtime.aside('s', { text: 'Never mind' }),
    ],
  ])("that a subagent's request was %s, under its parent's name", async (how, more, close) => {
    const agents = { clerk: { description: 'Pays', instructions: 'Pay' } };
    const steps = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(5), ...more, 'Done.'];
    const policy = [
      { tool: '*', decision: 'allow' },
      { tool: 'refund', decision: 'ask' },
    ];
    const { runtime } = await subscribed(steps, { agents, policy });
    await close(runtime, (await runtime.run(GO)).waiting[0].id);
    await sweep(runtime);
    const heard = await heardBy(runtime);
    expect(heard.map((one) => `${lineOf(one)} ${one.data.sessionId}`).sort()).toEqual([
      'execution.ended completed s',
      `request.closed ${how} s`,
      'request.opened s',
    ]);
  });

  test('of a failure only once it will not be tried again, and of no interruption', async () => {
    const { runtime, open, clock } = await subscribed(outage, { retryForMs: 60_000 });
    await runtime.submit(GO);
    await sweep(runtime);
    const stopping = open({ steps: () => (void stopping.drain(), call('lookup')) });
    const { failure } = await stopping.run({ sessionId: 'drained', text: 'Go' });
    expect([failure.class, await linesOf(runtime)]).toEqual(['runtime_draining', []]);

    await runtime.deleteSession('drained');
    clock.time += DAY_MS;
    await sweep(runtime);
    const [{ data }, ...more] = await heardBy(runtime);
    expect([data, more]).toMatchObject([{ status: 'failed', resumable: true }, []]);
    expect(JSON.stringify(data)).not.toContain('Down.');
  });

  test('only of the types that it names, apart from other subscribers', async () => {
    const { runtime } = await subscribed([pay(250)]);
    const audit = { name: 'audit', types: ['execution.ended'] };
    await heardBy(runtime, audit);
    await runtime.run(GO);
    await runtime.cancel('s');
    await sweep(runtime);
    expect(await heardBy(runtime, audit)).toMatchObject([
      { data: { status: 'failed', failure: { terminalStatus: 'cancelled' } } },
    ]);
    expect((await linesOf(runtime)).slice(0, 2)).toEqual(['request.opened', 'request.closed void']);
  });
});

describe('the outbox', () => {
  const rowsOf = (sql) => sql('SELECT 1 FROM outbox UNION ALL SELECT 1 FROM outbox_sessions');

  test('has no history from before the first subscription, and a rebuild changes nothing', async () => {
    const { runtime, refund, sql } = office();
    await refund('indexed', 250);
    const [{ id }] = await runtime.waiting();
    expect(rowsOf(sql)).toEqual([]);
    await refund('not-indexed', 250);
    expect(await linesOf(runtime)).toEqual([]);
    await runtime.deny(id, by);
    expect(await linesOf(runtime)).toEqual(['request.closed denied']);

    await refund('queued', 250);
    await runtime.updateIndex();
    await refund('unseen', 250);
    await runtime.updateIndex({ rebuild: true });
    const heard = await heardBy(runtime);
    expect(heard.map(({ data }) => data.sessionId)).toEqual(['queued', 'unseen']);
  });

  test('is emptied, and stays so, a week after its last subscriber has gone', async () => {
    fakeClock();
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
    onTestFinished(() => warn.mockRestore());
    const { runtime, refund, sql } = await subscribed();
    vi.setSystemTime(Date.now() + 7 * DAY_MS - 1);
    await refund('one', 250);
    await runtime.updateIndex();
    expect(await undeliveredIn(runtime)).toEqual([
      { name: 'default', count: 1, oldestAt: Date.now() },
    ]);
    vi.setSystemTime(Date.now() + 1);
    await refund('two', 250);
    await runtime.updateIndex();
    expect([await undeliveredIn(runtime), rowsOf(sql)]).toEqual([[], []]);
    expect(warn.mock.calls.join()).toMatch(/"default" has lapsed.*given up: 1/);
  });

  test('is kept by a process that goes on delivering', async () => {
    fakeClock();
    const { runtime, refund } = office();
    const deliver = vi.fn();
    const subscriber = await runtime.subscribe({ deliver });
    vi.setSystemTime(Date.now() + 8 * DAY_MS);
    await refund('s', 250);
    await subscriber.close();
    expect(deliver).toHaveBeenCalledOnce();
  });
});

describe('delivery', () => {
  /** One round of attempts, an hour after the last. */
  async function failing(runtime, deliver, options = {}) {
    vi.setSystemTime(Date.now() + DAY_MS / 24);
    const warnings = [];
    await heardBy(runtime, { deliver, onWarning: (text) => warnings.push(text), ...options });
    return warnings;
  }
  const down = () => Promise.reject(outage());

  async function withTwoMessages() {
    fakeClock();
    const rig = await subscribed();
    await rig.refund('s', 250);
    await rig.runtime.deny((await rig.runtime.waiting())[0].id, by);
    return rig;
  }

  test("keeps a session's order through an outage", async () => {
    const { runtime, open } = await withTwoMessages();
    const deliver = vi.fn(down);
    for (let round = 0; round < 5; round++) await failing(runtime, deliver);
    expect(await linesOf(runtime)).toEqual([]);
    vi.setSystemTime(Date.now() + 16_000);
    const heard = await heardBy(open());
    expect(heard.map(lineOf)).toEqual(['request.opened', 'request.closed denied']);
    expect(deliver.mock.calls.map(([{ id }]) => id)).toEqual(Array(5).fill(heard[0].id));
  });

  test('goes past a notification that keeps being refused, and gives it up in time', async () => {
    const { runtime } = await withTwoMessages();
    const tried = [];
    function deliver({ type }) {
      tried.push(type.replace('request.', ''));
      if (type === 'request.opened') throw new Error('Unknown type.');
    }
    for (let round = 0; round < 4; round++) await failing(runtime, deliver);
    expect(tried).toEqual(['opened', 'opened', 'opened', 'closed', 'opened']);
    vi.setSystemTime(Date.now() + 2.5 * DAY_MS);
    expect(await failing(runtime, deliver)).toEqual([expect.stringContaining('will try again')]);
    vi.setSystemTime(Date.now() + 0.5 * DAY_MS);
    expect(await failing(runtime, deliver)).toEqual([
      expect.stringMatching(/"default" has given up evt_\w+ after attempt 6. Unknown type/),
    ]);
    expect(await undeliveredIn(runtime)).toEqual([{ name: 'default', count: 0 }]);
  });

  test('makes one round of attempts at a time for a receiver that is down, and warns once', async () => {
    fakeClock();
    const { runtime, refund } = await subscribed();
    await Promise.all(Array.from({ length: 40 }, (_, index) => refund(`s${index}`, 250)));
    const deliver = vi.fn(down);
    expect(await failing(runtime, deliver)).toHaveLength(1);
    expect(deliver).toHaveBeenCalledTimes(16);
  });

  test('is shared among processes, and a slow one holds up neither runs nor other sessions', async () => {
    const { runtime, refund, open } = await subscribed();
    const [slow, heard] = [deferred(), []];
    async function deliver({ data: { sessionId } }) {
      await (sessionId === 's0' ? slow.promise : sleep(5));
      heard.push(sessionId);
    }
    await Promise.all([runtime, open(), open()].map((one) => one.subscribe({ deliver })));
    await Promise.all(Array.from({ length: 40 }, (_, index) => refund(`s${index}`, 250)));
    await expect.poll(() => heard.length, { timeout: 30_000 }).toBe(39);
    expect((await refund('s0')).status).toBe('success');
    slow.resolve();
    await expect
      .poll(() => undeliveredIn(runtime), { timeout: 30_000 })
      .toMatchObject([{ count: 0 }]);
    expect([heard.length, new Set(heard).size]).toEqual([40, 40]);
  });

  test('takes over what a process that has died was delivering', async () => {
    const { runtime } = await withTwoMessages();
    await runtime.updateIndex();
    await runtime.journal.outbox.take('default', {
      now: Date.now(),
      until: Date.now() + 9,
      limit: 9,
    });
    expect(await linesOf(runtime)).toEqual([]);
    vi.setSystemTime(Date.now() + 9);
    expect(await linesOf(runtime)).toHaveLength(2);
  });

  test('ends with its runtime, which first delivers what there is', async () => {
    fakeClock();
    const { runtime, refund } = office();
    const deliver = vi.fn();
    await runtime.subscribe({ deliver });
    await refund('s', 250);
    await runtime.close();
    expect(deliver).toHaveBeenCalledOnce();
  });

  test.each([
    [{ types: ['request.open'] }, /types.*must be one of request.opened/],
    [{ types: [] }, /must name a type/],
    [{ name: 'https://example.com' }, /name: must be 1 to 64/],
    [{}, /already delivers for "default"/],
  ])('refuses %j', async (options, message) => {
    const { runtime } = office();
    await runtime.subscribe({ deliver() {} });
    await expect(runtime.subscribe({ deliver() {}, ...options })).rejects.toMatchObject({
      code: 'options_invalid',
      message: expect.stringMatching(message),
    });
  });
});
