import { setTimeout as sleep } from 'node:timers/promises';
import { createRuntime, toolFailure } from '@tollgate/runtime';
import { accountsOf } from '@tollgate/runtime/internal';
import { describe, expect, test, vi } from 'vitest';
import {
  call,
  calls,
  deferred,
  dueIn,
  dyingAt,
  lastLines,
  ofType,
  pay,
  readTool,
} from '../runs/fixtures.ts';
import { allow, by, daily, HOUR_MS, shop } from './shop.ts';

const go = { sessionId: 's', text: 'Go', attributes: { customer: 'ada' } };
const statuses = (replies) => replies.map(({ status }) => status);

describe('a total', () => {
  test('spans sessions, and the call that would pass it asks, saying by how much', async () => {
    const { refund, ledger } = shop();
    for (let count = 0; count < 5; count++) await refund(100);
    const { waiting } = await refund(30);
    expect(ledger).toHaveLength(5);
    expect(waiting).toMatchObject([
      { rules: ['daily'], limits: [{ rule: 'daily', key: 'ada', total: 500, max: 500, over: 30 }] },
    ]);
    expect(waiting[0].reason).toMatch(/daily.*\b30\b/);
  });

  test('denies, and the model and the receipt are told which limit', async () => {
    const script = [pay(400, '1'), pay(150, '2'), 'No.'];
    const { runtime, model, ledger } = shop([daily({}, { decision: 'deny' })], { script });
    await runtime.run(go);
    expect(ledger).toEqual([400]);
    expect(lastLines(model).at(-1)).toMatch(/policy_denied.*daily.*\b50\b/);
    expect(
      (await runtime.receipts('s')).map(({ governance }) => governance.verdict.limits),
    ).toMatchObject([[{ amount: 400, total: 0 }], [{ amount: 150, total: 400, over: 50 }]]);
  });

  test('is kept for each key and each tenant, and no tenant is the default one', async () => {
    const { refund } = shop();
    await refund(500, { attributes: { customer: 7 } });
    const others = [
      { attributes: { customer: 8 } },
      { attributes: { customer: 7 }, authority: { tenant: 'acme' } },
      { attributes: { customer: 7 }, authority: { tenant: 'default' } },
      { attributes: { customer: '7' } },
    ];
    const replies = await Promise.all(others.map((more) => refund(1, more)));
    expect(statuses(replies)).toEqual(['success', 'success', 'waiting', 'waiting']);
  });

  test('is exact', async () => {
    const { refund } = shop([daily({ max: 0.3 })]);
    const replies = [await refund(0.1), await refund(0.2), await refund(1e-9)];
    expect(statuses(replies)).toEqual(['success', 'success', 'waiting']);
  });

  test('frees as its window rolls, also under a clock with fractions', async () => {
    const { refund, clock } = shop();
    clock.time += 0.25;
    await refund(500);
    clock.time += 24 * HOUR_MS - 1;
    expect((await refund(1)).status).toBe('waiting');
    clock.time += 1;
    expect((await refund(500)).status).toBe('success');
  });

  test('outlives its sessions, and a change of its maximum', async () => {
    const { runtime, refund, journal } = shop();
    await runtime.deleteSession((await refund(400)).sessionId);
    const raised = shop([daily({ max: 600 })], { journal });
    expect((await raised.refund(201)).waiting[0].limits).toMatchObject([{ total: 400, over: 1 }]);
  });

  test('counts subagents toward the session at the top', async () => {
    const script = [
      pay(300, '1'),
      call('delegate', { agent: 'clerk', task: 'More' }),
      pay(300, '2'),
    ];
    const { runtime, ledger } = shop([daily({ per: 'session' })], {
      script,
      agents: { clerk: {} },
    });
    expect((await runtime.run(go)).waiting).toMatchObject([
      { agent: 'clerk', limits: [{ key: 's' }] },
    ]);
    expect(ledger).toEqual([300]);
  });

  test('counts reads, whose intent is then stored before they run', async () => {
    const seen = [];
    const lookup = readTool(async () => void seen.push((await runtime.events('s')).at(-1).type));
    const rule = { name: 'lookups', tool: 'lookup', limit: { max: 1 }, decision: 'deny' };
    const { runtime } = shop([rule], { tools: [lookup] });
    const read = () => runtime.call({ tool: 'lookup', sessionId: 's' });
    expect(statuses([await read(), await read()])).toEqual(['success', 'rejected']);
    expect(seen).toEqual(['call_started']);
  });

  test('needs a journal', () => {
    const rule = { name: 'lookups', tool: 'lookup', limit: { max: 1 }, decision: 'deny' };
    expect(() => createRuntime({ tools: [readTool()], policy: [rule] })).toThrow(
      /lookups.*sqliteJournal/,
    );
  });
});

describe('calls that race', () => {
  const deny = [daily({}, { decision: 'deny' })];

  test('cannot pass a limit together, from many sessions', async () => {
    const { refund, ledger } = shop(deny);
    const replies = await Promise.all(Array.from({ length: 20 }, () => refund(100)));
    expect(ledger).toHaveLength(5);
    expect(replies.filter(({ code }) => code === 'policy_denied')).toHaveLength(15);
  });

  test('nor in one commit, where those that fit go ahead', async () => {
    const script = [calls(pay(300, '1'), pay(300, '2'), pay(200, '3')), 'Done.'];
    const { runtime, ledger, total } = shop(deny, { script });
    expect((await runtime.run(go)).status).toBe('completed');
    expect([ledger, await total()]).toEqual([[300, 200], 500]);
  });
});

describe('an approval', () => {
  test('waives the limit that it showed, and the call is charged', async () => {
    const { runtime, request, refund, total } = shop();
    const large = request(600);
    const [{ id }] = (await runtime.call(large)).waiting;
    expect(await total()).toBe(0);
    await refund(100);
    expect(await runtime.waiting()).toMatchObject([{ limits: [{ total: 100, over: 200 }] }]);
    expect((await runtime.call(large)).waiting[0].reason).toMatch(/\b200\b/);
    await runtime.approve(id, by);
    expect([(await runtime.call(large)).status, await total()]).toEqual(['success', 700]);
  });

  test.each([
    ['ask', { status: 'waiting', waiting: [{ limits: [{ rule: 'daily' }] }] }],
    ['deny', { status: 'rejected', code: 'policy_denied' }],
  ])('does not waive a limit to %s that has filled since', async (decision, expected) => {
    const large = { tool: 'refund', when: 'args.amount > 200', decision: 'ask' };
    const { runtime, request, refund, ledger } = shop([large, daily({}, { decision })]);
    const asked = request(400);
    await runtime.approve((await runtime.call(asked)).waiting[0].id, by);
    await refund(200);
    expect(await runtime.call(asked)).toMatchObject(expected);
    expect(ledger).toEqual([200]);
  });

  test('with an edit charges the final arguments, and is no consent to a limit that they pass', async () => {
    const { runtime, request, total } = shop([{ tool: 'refund', decision: 'ask' }, daily()]);
    const asked = request(100);
    async function edit(amount) {
      const [{ id }] = (await runtime.call(asked)).waiting;
      await runtime.approve(id, { ...by, args: { ...asked.args, amount } });
    }
    await edit(900);
    expect((await runtime.call(asked)).waiting).toMatchObject([{ limits: [{ over: 400 }] }]);
    await edit(20);
    expect([(await runtime.call(asked)).status, await total()]).toEqual(['success', 20]);
  });
});

describe('a charge', () => {
  const failing = (...endings) => ({ tool: { execute: vi.fn(() => endings.shift()()) } });
  const bug = () => toolFailure('It went wrong');
  const declined = () => toolFailure('Declined', { outcome: 'not_happened' });

  test('comes back after a proven failure', async () => {
    const { refund, total } = shop(undefined, failing(declined));
    await refund(100);
    expect(await total()).toBe(0);
  });

  test.each([
    ['happened', 100],
    ['not_happened', 0],
  ])('stays after any other, until it is settled as %s', async (outcome, left) => {
    const { runtime, refund, total } = shop(undefined, failing(bug));
    const { sessionId } = await refund(100);
    expect(await total()).toBe(100);
    await runtime.settle((await runtime.receipts(sessionId))[0].settleId, { ...by, outcome });
    expect(await total()).toBe(left);
  });

  test.each([
    ['succeeds', () => 'paid'],
    ['is declined, which says nothing of the first', declined],
  ])('is shared with a retry that %s', async (_, ending) => {
    const { runtime, request, total } = shop(undefined, failing(bug, ending));
    const same = request(400);
    await runtime.call(same);
    const { waiting } = await runtime.call(same);
    expect(waiting).toMatchObject([{ rules: ['repeat'] }]);
    await runtime.approve(waiting[0].id, by);
    expect((await runtime.call(same)).status).not.toBe('waiting');
    expect(await total()).toBe(400);
  });

  test('is made once for a call that is rerun after a crash', async () => {
    const tool = { recovery: 'rerun' };
    const { runtime, journal, request, total, ledger } = shop(undefined, { tool });
    const same = request(400);
    const dying = shop(undefined, { tool, journal: dyingAt(journal, ofType('call_finished')) });
    await expect(dying.runtime.call(same)).rejects.toThrow('crashed');
    expect([(await runtime.call(same)).status, ledger, await total()]).toEqual([
      'success',
      [400],
      400,
    ]);
  });

  test('is made again when an action that was settled as not happened reports success', async () => {
    const late = deferred();
    const tool = { timeoutMs: 1, after: () => late.promise };
    const { runtime, refund, total } = shop(undefined, { tool });
    await runtime.settle((await refund(400)).waiting[0].id, { ...by, outcome: 'not_happened' });
    expect(await total()).toBe(0);
    late.resolve();
    await vi.waitFor(async () => expect(await total()).toBe(400));
  });

  test('keeps the time of its retry when the first attempt reports success after all', async () => {
    const late = deferred();
    const tool = { timeoutMs: 1, execute: () => late.promise };
    const first = shop(undefined, { tool, script: [pay(400), pay(400)] });
    const { waiting } = await first.runtime.run(go);
    const idOf = (kind) => waiting.find((request) => request.kind === kind).id;
    const { runtime, clock, total } = shop(undefined, {
      tool: { timeoutMs: 60_000 },
      script: ['Done.'],
      journal: first.journal,
    });
    clock.time += 23 * HOUR_MS;
    await runtime.approve(idOf('approval'), by);
    await runtime.resume('s');
    await runtime.settle(idOf('unknown_outcome'), { ...by, outcome: 'not_happened' });
    late.resolve('paid');
    await vi.waitFor(async () =>
      expect((await runtime.events('s')).some(ofType('late_result'))).toBe(true),
    );
    clock.time += 2 * HOUR_MS;
    expect(await total()).toBe(400);
  });

  /** A refund of 400 is settled too soon, and runs again as one of `amount`, until `second` ends. */
  async function editedAfterTimeout(amount) {
    const [first, second, started] = [deferred(), deferred(), deferred()];
    const endings = [() => first.promise, () => (started.resolve(), second.promise)];
    const rules = [{ tool: 'refund', decision: 'ask' }, daily()];
    const execute = () => endings.shift()();
    const hasty = shop(rules, { tool: { execute, timeoutMs: 1 } });
    const { runtime, total } = shop(rules, { tool: { execute }, journal: hasty.journal });
    const same = hasty.request(400);
    const asked = async (one) => (await one.call(same)).waiting[0].id;
    await runtime.approve(await asked(runtime), by);
    await runtime.settle(await asked(hasty.runtime), { ...by, outcome: 'not_happened' });
    await runtime.approve(await asked(runtime), { ...by, args: { ...same.args, amount } });
    const replied = runtime.call(same);
    await started.promise;
    first.resolve('paid');
    await vi.waitFor(async () =>
      expect((await runtime.events(same.sessionId)).some(ofType('late_result'))).toBe(true),
    );
    return { second, replied, total };
  }

  test('stays that of the final arguments when an attempt before an edit reports success', async () => {
    const { second, replied, total } = await editedAfterTimeout(450);
    second.resolve('paid');
    expect([(await replied).status, await total()]).toEqual(['success', 450]);
  });

  test('is that of the attempt which happened, once the edited one is declined', async () => {
    const { second, replied, total } = await editedAfterTimeout(20);
    second.resolve(declined());
    expect([(await replied).status, await total()]).toEqual(['failure', 400]);
  });
});

describe('within: running', () => {
  const one = [daily({ sum: undefined, max: 1, within: 'running' })];

  test('lets one call run at a time', async () => {
    const [started, finish] = [deferred(), deferred()];
    const after = () => (started.resolve(), finish.promise);
    const { refund } = shop(one, { tool: { after } });
    const first = refund(1);
    await started.promise;
    expect((await refund(2)).status).toBe('waiting');
    finish.resolve();
    expect(statuses([await first, await refund(3)])).toEqual(['success', 'success']);
  });

  test('is free for the next call of a step, however slow the store is to write', async () => {
    const stored = shop().journal;
    async function claim(...args) {
      const held = await stored.claim(...args);
      return { ...held, append: (commit) => sleep(5).then(() => held.append(commit)) };
    }
    const script = [calls(pay(1, '1'), pay(2, '1')), 'Done.'];
    const { runtime, ledger } = shop(one, { script, journal: { ...stored, claim } });
    expect([(await runtime.run(go)).status, ledger]).toEqual(['completed', [1, 2]]);
  });

  test('is freed when a session is deleted whose call has asked a question', async () => {
    const tool = { effect: 'interact', execute: (_, { interaction }) => interaction.ask('Sure?') };
    const { runtime, refund, total } = shop(one, { tool });
    const { sessionId } = await refund(1);
    expect(await total()).toBe(1);
    await runtime.deleteSession(sessionId);
    expect(await total()).toBe(0);
  });

  test('is freed when a session is deleted whose read was cut short', async () => {
    const rules = [{ ...one[0], tool: 'lookup' }];
    const { runtime, journal, request, total } = shop(rules);
    const dying = shop(rules, { journal: dyingAt(journal, ofType('call_finished')) });
    const read = request(1, { tool: 'lookup', args: {} });
    await expect(dying.runtime.call(read)).rejects.toThrow('crashed');
    expect(await total()).toBe(1);
    await runtime.deleteSession(read.sessionId);
    expect(await total()).toBe(0);
  });

  test('leaves a deadline standing, if the deletion that frees it then fails', async () => {
    const expiring = { tool: 'refund', decision: 'ask', expiresIn: '1h' };
    const rules = [{ ...one[0], tool: 'lookup' }, expiring];
    const { runtime, journal, request, refund, clock } = shop(rules);
    const read = request(1, { tool: 'lookup', args: {} });
    const dying = shop(rules, { journal: dyingAt(journal, ofType('call_finished')) });
    const { sessionId } = await refund(1, { sessionId: read.sessionId });
    await expect(dying.runtime.call({ ...read, sessionId })).rejects.toThrow('crashed');
    const deleteSession = () => Promise.reject(new Error('No.'));
    const claim = async (...args) => ({ ...(await journal.claim(...args)), deleteSession });
    const failing = shop(rules, { journal: { ...journal, claim } });
    await expect(failing.runtime.deleteSession(sessionId)).rejects.toThrow('No.');
    clock.time += HOUR_MS;
    expect(await dueIn(runtime)).toEqual([sessionId]);
  });

  test('is freed when a session is deleted whose settlement was only sent', async () => {
    const after = () => Promise.reject(new Error('HTTP 504'));
    const { runtime, journal, refund, total } = shop(one, { tool: { after } });
    const { sessionId, waiting } = await refund(1);
    const holder = await journal.claim(sessionId);
    await runtime.settle(waiting[0].id, { ...by, outcome: 'happened' });
    await holder.abandon();
    expect(await total()).toBe(1);
    await runtime.deleteSession(sessionId);
    expect(await total()).toBe(0);
  });

  test('is held by an unknown outcome until that is settled', async () => {
    const after = vi.fn().mockRejectedValueOnce(new Error('HTTP 504'));
    const { runtime, refund } = shop(one, { tool: { after } });
    const [unknown] = (await refund(1)).waiting;
    expect((await refund(2)).waiting).toMatchObject([{ rules: ['daily'] }]);
    await runtime.settle(unknown.id, { ...by, outcome: 'happened' });
    expect((await refund(3)).status).toBe('success');
  });
});

test('a store that cannot give a total stops the call, and denies nothing', async () => {
  const { journal, runtime, request } = shop();
  const sums = async () => Promise.reject(new Error('Away'));
  const away = shop(undefined, { journal: { ...journal, totals: { ...journal.totals, sums } } });
  const same = request(1);
  await expect(away.runtime.call(same)).rejects.toThrow('Away');
  expect([away.ledger, (await runtime.call(same)).status]).toEqual([[], 'success']);
});

test('a total that cannot be read hides no request', async () => {
  const { journal, refund } = shop([daily(), { when: 'args.amount == 7', decision: 'ask' }]);
  await refund(600);
  await refund(7);
  const sums = async () => Promise.reject(new Error('Away'));
  const away = shop(undefined, { journal: { ...journal, totals: { ...journal.totals, sums } } });
  expect(await away.runtime.waiting()).toMatchObject([
    { reason: expect.stringMatching(/100 over\. .*cannot be read now/) },
    { args: { amount: 7 } },
  ]);
});

test('an approved call that has not started keeps the figures that it was asked with', async () => {
  const { runtime, refund } = shop();
  const { sessionId, waiting } = await refund(600);
  await runtime.approve(waiting[0].id, by);
  const [{ approved }] = accountsOf(await runtime.events(sessionId));
  expect(approved.reason).toBe(waiting[0].reason);
  expect(approved.reason).toMatch(/^The limit "daily" [^.]* 100 over\.$/);
});

test('a policy with no limit charges nothing', async () => {
  const { runtime, refund } = shop([allow]);
  const events = await runtime.events((await refund(1)).sessionId);
  expect(events.find(ofType('call_started')).holds).toBeUndefined();
});
