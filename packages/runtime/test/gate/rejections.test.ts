import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../src/index.ts';
import { call, desk, refund, SESSION, tool, waitingDesk } from './desk.ts';

const ALLOW = [{ decision: 'allow' }];
const DENY = [{ decision: 'deny', reason: 'Refunds are frozen.' }];
const reasonsIn = (events) =>
  events.filter(({ type }) => type === 'call_rejected').map(({ reason }) => reason);

describe('of several reasons to reject a call, the first is given', () => {
  test.each([
    ['tool_not_allowed', call('missing', '{'), { tools: ['refund'], effects: [] }],
    ['tool_not_found', call('missing', '{'), { effects: [] }],
    ['schema_validation_failed', call('refund', '{'), { effects: [] }],
    ['schema_validation_failed', refund('lots'), { effects: [] }],
    ['capability_denied', refund(1), { effects: [] }],
    ['capability_denied', refund(1), { expiresAt: 1 }],
    ['policy_denied', refund(1), {}],
  ])('%s for %j with %j', async (reason, made, capabilities) => {
    const { run, paid, told } = desk([[made]], { capabilities, policy: DENY });
    expect(reasonsIn((await run()).events)).toEqual([reason]);
    expect(told()).toEqual([expect.stringContaining(reason)]);
    expect(paid).toEqual([]);
  });

  test('a spent call count before policy_denied, which the next turn is told', async () => {
    const { run, told } = desk([[refund(1)]], { capabilities: { maxCalls: 0 }, policy: DENY });
    expect(reasonsIn((await run()).events)).toEqual(['capability_denied']);
    await run();
    expect(told()).toEqual([expect.stringContaining('capability_denied')]);
  });

  test('policy_denied before approval_denied', async () => {
    const { runtime, open, id } = await waitingDesk();
    await runtime.deny(id, { by: 'manager' });
    expect(reasonsIn((await open({ policy: DENY }).resume(SESSION)).events)).toEqual([
      'policy_denied',
    ]);
  });

  test('approval_denied before superseded', async () => {
    const { runtime, resume, id } = await waitingDesk({}, [[refund(250), refund(5, '8')]]);
    await runtime.deny(id, { by: 'manager' });
    await runtime.steer(SESSION, { text: 'Stop' });
    expect(reasonsIn((await resume()).events)).toEqual(['approval_denied', 'superseded']);
  });
});

test('nobody is asked to approve a call for which no calls are left', async () => {
  const result = await desk([[refund(1)]], { capabilities: { maxCalls: 0 } }).run();
  expect(result.status).not.toBe('waiting');
  expect(reasonsIn(result.events)).toEqual(['capability_denied']);
});

test("a capability's call count holds among calls that run together", async () => {
  const calls = ['1', '2', '3', '4'].map((order) => refund(1, order));
  const { run, paid } = desk([calls], { policy: ALLOW, capabilities: { maxCalls: 2 } });
  expect(reasonsIn((await run()).events)).toEqual(['capability_denied', 'capability_denied']);
  expect(paid).toEqual([1, 1]);
});

test('a lease that runs out while its intent is stored ends the call as a failure, not a rejection', async () => {
  const journal = memoryJournal();
  const { signer } = journal;
  const sign = signer.sign.bind(signer);
  signer.sign = (message) => ((rig.clock.time += 60_000), sign(message));
  const rig = desk([[refund(1)]], { policy: ALLOW, journal });
  expect(reasonsIn((await rig.run()).events)).toEqual([]);
  expect(rig.told()).toEqual([expect.stringContaining('capability_lease_expired')]);
  expect(rig.paid).toEqual([]);
});

test('a tool that is hidden from the model is refused if it is called anyway', async () => {
  const { run, model, told } = desk([[refund(1)]], {
    policy: [{ ...DENY[0], tool: 'refund' }],
    tools: [tool('look', 'read')],
  });
  await run();
  expect(model.requests[0].tools.map(({ name }) => name)).toEqual(['look']);
  expect(told()).toEqual([expect.stringContaining('Refunds are frozen.')]);
});

test('rejected and throwing calls do not stop their siblings, and each call gets one result', async () => {
  const broken = tool('broken', 'external', {
    execute: () => Promise.reject(new Error('Out of order')),
  });
  const calls = [call('missing'), call('broken'), refund(-1), refund(5)];
  const { run, told, model } = desk([calls], { policy: ALLOW, tools: [broken] });
  expect((await run()).finalOutput).toBe('Done');
  expect(told()).toEqual([
    expect.stringContaining('Use one of: refund, broken.'),
    expect.stringContaining('Out of order'),
    expect.stringMatching(/amount: .*>0 \(got -1\)/),
    'Paid 5',
  ]);
  model.assertDone();
});

test('the policy is asked again just before a call starts', async () => {
  const policy = { version: '1', decide: () => (rig.paid.length === 0 ? 'allow' : 'deny') };
  const rig = desk([[refund(1), refund(2)]], { policy });
  expect(reasonsIn((await rig.run()).events)).toEqual(['policy_denied']);
  expect(rig.paid).toEqual([1]);
});

test('a rule can tell callers apart', async () => {
  const policy = [...ALLOW, { when: 'caller != "manager"', decision: 'deny' }];
  for (const [caller, expected] of [
    ['manager', [1]],
    ['director', []],
  ]) {
    const { run, paid } = desk([[refund(1)]], { policy });
    await run({ authority: { caller } });
    expect(paid).toEqual(expected);
  }
});

test('a faulty rule stops the runtime from being made, with its place', () => {
  expect(() => desk([], { policy: [{ tool: 'refnud', decision: 'deny' }] })).toThrow(
    /^policy\[0\]\.tool: /,
  );
});

test.each([
  ['result', () => '€'.repeat(4e6)],
  ['error', () => Promise.reject(new Error('line\n'.repeat(2e6)))],
])('a 10 MB %s is stored up to 4 MiB, and the session goes on', async (_, execute) => {
  const { run, told, runtime } = desk([[call('dump')], [refund(1)]], {
    policy: ALLOW,
    tools: [tool('dump', 'read', { execute })],
  });
  expect((await run()).finalOutput).toBe('Done');
  expect(told()).toEqual([expect.stringContaining('too long to store whole'), 'Paid 1']);
  expect(Buffer.byteLength(told()[0])).toBeLessThanOrEqual(50 * 1024);
  const { outcome } = (await runtime.events(SESSION)).find(({ type }) => type === 'call_finished');
  expect(outcome.partial).toBe(true);
  expect(Buffer.byteLength(outcome.output ?? outcome.error)).toBeLessThanOrEqual(4 * 1024 * 1024);
});

test('arguments past the size limit are refused and not stored', async () => {
  const { run, runtime } = desk([[refund(1, 'x'.repeat(2e6))]], { policy: ALLOW });
  expect(reasonsIn((await run()).events)).toEqual(['schema_validation_failed']);
  expect(JSON.stringify(await runtime.export(SESSION)).length).toBeLessThan(20_000);
});

describe('a model that speaks to a customer', () => {
  const policy = [
    { tool: 'refund', decision: 'ask', name: 'large refunds' },
    {
      name: 'fraud cap',
      decision: 'deny',
      tool: 'refund',
      limit: { sum: 'args.amount', max: 777 },
    },
    {
      name: 'old',
      decision: 'deny',
      tool: 'refund',
      when: 'args.order == "9"',
      reason: 'It is too old.',
    },
    {
      name: 'watch list',
      decision: 'deny',
      tool: 'refund',
      when: 'args.order == "8" && attributes.risk > 1',
    },
  ];

  test('is told why a call was refused, and of no rule, total or approver', async () => {
    const steps = [[refund(1000), refund(1, '9'), refund(1, '8'), refund(250, '6')]];
    const { runtime, run, resume, told, receipts } = desk(steps, { policy });
    const { waiting } = await run({ forCustomer: true });
    await runtime.deny(waiting[0].id, { by: 'lena', reason: 'It was used.' });
    await resume();
    expect(told()).toEqual([
      'Not run (policy_denied): The policy denies this call. Do not try it another way.',
      'Not run (policy_denied): The policy denies this call: It is too old. Do not try it another way.',
      'Not run (policy_denied): The policy denies this call. Do not try it another way.',
      'Not run (approval_denied): A person denied this call: It was used.',
    ]);
    expect((await receipts()).map(({ governance }) => governance)).toMatchObject([
      { verdict: { rules: ['fraud cap'] } },
      { verdict: { rules: ['old'] } },
      { verdict: { rules: ['watch list'] } },
      { deniedBy: { id: 'lena' } },
    ]);
  });

  test('stays one in a branch of its session', async () => {
    const { runtime, run, told } = desk([[], [refund(1000)]], { policy });
    const { turnId } = await run({ forCustomer: true });
    const lineage = { parentSessionId: SESSION, branchOfTurnId: turnId };
    await runtime.run({ text: 'More', lineage });
    expect(told()).toEqual([expect.not.stringContaining('fraud cap')]);
  });
});
