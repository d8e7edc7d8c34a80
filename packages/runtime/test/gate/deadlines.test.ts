import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { dueIn, ofType, sweep } from '../runs/fixtures.ts';
import { call, DAY_MS, desk, member, refund, SESSION, waitingDesk } from './desk.ts';

const HOUR_MS = DAY_MS / 24;
const ask = (terms) => ({ tool: 'refund', decision: 'ask', ...terms });
const EXPIRING = { policy: [ask({ expiresIn: '2d' })] };
const TO_MANAGER = { role: 'finance', escalate: { after: '4h', role: 'manager' } };
const [MANAGER, FINANCE] = [member('mo', 'manager'), member('fay', 'finance')];
const REFUND = { tool: 'refund', args: { order: '7', amount: 250 }, sessionId: SESSION };

describe('expiresIn', () => {
  test('denies the call on time, in a later process, and tells the agent', async () => {
    const { open, clock, request, paid, told, receipts } = await waitingDesk(EXPIRING);
    expect(request.expiresAt).toBe(request.openedAt + 2 * DAY_MS);
    const later = open();
    clock.time = request.expiresAt - 1;
    expect(await dueIn(later)).toEqual([]);

    clock.time++;
    await sweep(later);
    expect((await later.status(SESSION)).finalOutput).toBe('Done');
    expect(told()).toEqual([expect.stringMatching(/approval_denied.*has expired/)]);
    const [{ governance }] = await receipts();
    expect(governance).toMatchObject({ rejection: 'approval_denied', expiredAt: clock.time });
    expect([paid, governance.deniedBy]).toEqual([[], undefined]);
  });

  test('holds with no engine: the request is in no list, and takes no answer', async () => {
    const { runtime, clock, id, resume, paid } = await waitingDesk(EXPIRING);
    clock.time += 2 * DAY_MS;
    expect([await runtime.waiting(), await runtime.waiting(SESSION)]).toEqual([[], []]);
    const refusal = { code: 'request_conflict', message: expect.stringContaining('expired') };
    await expect(runtime.approve(id, { by: 'lead' })).rejects.toMatchObject(refusal);
    expect([(await resume()).status, paid]).toEqual(['completed', []]);
    await expect(runtime.approve(id, { by: 'lead' })).rejects.toMatchObject(refusal);
  });

  test('spares a call that was approved in time, however late it is resumed', async () => {
    const { runtime, clock, id, paid } = await waitingDesk(EXPIRING);
    clock.time += 2 * DAY_MS - 1;
    await runtime.approve(id, { by: 'lead' });
    clock.time += DAY_MS;
    await sweep(runtime);
    expect(paid).toEqual([250]);
  });

  test('does not spare one that has only some of its approvals', async () => {
    const policy = [ask({ approvers: 2, expiresIn: '2d' }), ask({ expiresIn: '1h' })];
    const { runtime, clock, id, paid, receipts } = await waitingDesk({ policy });
    await runtime.approve(id, { by: 'lead' });
    clock.time += HOUR_MS;
    await sweep(runtime);
    expect([paid, (await receipts())[0].governance.expiredAt]).toEqual([[], clock.time]);
  });

  test('takes nothing from the time that a turn may run', async () => {
    const limits = { maxDurationMs: 60_000 };
    const { runtime, clock } = await waitingDesk({ ...EXPIRING, limits });
    clock.time += 2 * DAY_MS;
    await sweep(runtime);
    expect((await runtime.status(SESSION)).status).toBe('completed');
  });

  test('ends a direct call, also one that is being held', async () => {
    const { runtime, clock } = desk([], EXPIRING);
    await runtime.call(REFUND);
    clock.time += 2 * DAY_MS;
    await sweep(runtime);
    expect(await runtime.call(REFUND)).toMatchObject({ status: 'rejected', joined: true });

    const held = desk([], { policy: [ask({ expiresIn: '50ms' })], now: Date.now });
    const reply = await held.runtime.call({ ...REFUND, waitMs: 100_000 });
    expect(reply).toMatchObject({ status: 'rejected', code: 'approval_denied' });
  });

  test("ends a subagent's call, and its parent goes on", async () => {
    const clerk = { model: scriptedModel([{ calls: [refund(250)] }, 'It expired.']) };
    const policy = [{ decision: 'allow' }, ...EXPIRING.policy];
    const steps = [[call('delegate', { agent: 'clerk', task: 'Refund' })]];
    const { runtime, clock, told } = await waitingDesk({ agents: { clerk }, policy }, steps);
    clock.time += 2 * DAY_MS;
    await sweep(runtime);
    expect(told()).toEqual(['It expired.']);
  });

  test('can be added or changed without voiding an open request, which keeps its times', async () => {
    const { open, clock, id, paid } = await waitingDesk({ policy: [ask()] });
    const later = open({ policy: [ask({ expiresIn: '1h' })] });
    clock.time += DAY_MS;
    await later.approve(id, { by: 'lead' });
    await sweep(later);
    expect(paid).toEqual([250]);
  });
});

describe('escalate', () => {
  const ESCALATING = { policy: [ask(TO_MANAGER)] };
  const unqualified = { code: 'approver_not_qualified' };

  test('lets another role approve from then on, and is recorded once, with no run', async () => {
    const { runtime, open, clock, id, request, paid, receipts } = await waitingDesk(ESCALATING);
    const at = request.openedAt + 4 * HOUR_MS;
    expect(request.escalations).toEqual([{ role: 'manager', at, isDue: false }]);
    clock.time = at - 1;
    await expect(runtime.approve(id, { by: MANAGER })).rejects.toMatchObject(unqualified);

    const before = (await runtime.events(SESSION)).length;
    clock.time = at;
    expect((await runtime.waiting())[0].escalations[0].isDue).toBe(true);
    await sweep(open());
    await sweep(runtime);
    expect((await runtime.events(SESSION)).slice(before)).toMatchObject([
      { type: 'request_escalated', requestId: id, role: 'manager' },
    ]);
    await expect(runtime.approve(id, { by: 'manager' })).rejects.toMatchObject(unqualified);
    await runtime.approve(id, { by: MANAGER });
    await sweep(runtime);
    expect(paid).toEqual([250]);
    const [{ governance }] = await receipts();
    expect(governance).toMatchObject({ approvers: [MANAGER], escalatedTo: ['manager'] });
  });

  test('still takes as many approvers, and those of the first role', async () => {
    const policy = [ask({ ...TO_MANAGER, approvers: 2 })];
    const { runtime, clock, id, paid } = await waitingDesk({ policy });
    clock.time += 4 * HOUR_MS;
    await runtime.approve(id, { by: MANAGER });
    await sweep(runtime);
    expect(paid).toEqual([]);
    await runtime.approve(id, { by: FINANCE });
    await sweep(runtime);
    expect(paid).toEqual([250]);
  });

  test('waives no other rule that asks for the role', async () => {
    const policy = [ask(TO_MANAGER), ask({ role: 'finance', when: 'args.amount > 100' })];
    const { runtime, clock, id } = await waitingDesk({ policy });
    clock.time += DAY_MS;
    await expect(runtime.approve(id, { by: MANAGER })).rejects.toMatchObject(unqualified);
  });

  test.each([
    [20, [20]],
    [5000, []],
  ])("lets a manager's edit to %i pay %j", async (amount, expected) => {
    const policy = [ask(TO_MANAGER), ask({ role: 'finance', when: 'args.amount > 1000' })];
    const { runtime, clock, id, paid } = await waitingDesk({ policy });
    clock.time += DAY_MS;
    await runtime.approve(id, { by: MANAGER, args: { order: '7', amount } });
    await sweep(runtime);
    expect(paid).toEqual(expected);
  });

  test("voids a manager's approval once the rule no longer escalates", async () => {
    const { runtime, open, clock, id, paid } = await waitingDesk(ESCALATING);
    clock.time += DAY_MS;
    await runtime.approve(id, { by: MANAGER });
    const { waiting } = await open({ policy: [ask({ role: 'finance' })] }).resume(SESSION);
    expect([paid, waiting[0].reason]).toEqual([[], 'This asks again because the policy changed.']);
  });

  test('comes before the expiry, even if no process was up for either', async () => {
    const policy = [ask({ ...TO_MANAGER, expiresIn: '2d' })];
    const { runtime, clock } = await waitingDesk({ policy });
    clock.time += 30 * DAY_MS;
    await sweep(runtime);
    const events = await runtime.events(SESSION);
    const [escalated, expired] = ['request_escalated', 'request_expired'].map((type) =>
      events.findIndex(ofType(type)),
    );
    expect([escalated > 0, expired - escalated]).toEqual([true, 1]);
  });
});

test.each([
  [{ expiresIn: 2 }, 'expiresIn: must be a duration with its unit'],
  [{ expiresIn: '2' }, 'expiresIn: must be a duration'],
  [{ expiresIn: '-1d' }, 'expiresIn: must be a duration'],
  [{ expiresIn: '2d', decision: 'allow' }, '`expiresIn` needs the decision "ask"'],
  [{ ...TO_MANAGER, expiresIn: '4h' }, 'escalate.after: the request expires by then'],
  [{ escalate: { after: '4h' } }, 'escalate.role'],
])('the rule %j is refused at start-up', (terms, message) => {
  expect(() => desk([], { policy: [ask(terms)] })).toThrow(message);
});

test("an approval's reason is on the receipt, can be searched for, and reaches no model", async () => {
  const { runtime, id, resume, receipts, model } = await waitingDesk();
  await runtime.approve(id, { by: 'lead', reason: 'OPS4711' });
  await resume();
  const [{ governance }] = await receipts();
  expect(governance.answers).toMatchObject([{ kind: 'approve', reason: 'OPS4711' }]);
  expect((await runtime.calls({ search: 'ops4711' })).items).toHaveLength(1);
  expect(JSON.stringify(model.requests)).not.toContain('OPS4711');
});
