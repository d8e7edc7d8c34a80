import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { toolFailure, toolResult } from '../../src/index.ts';
import { call, desk, member, refund, SESSION, tool, waitingDesk } from './desk.ts';

const policy = [{ decision: 'allow', name: 'anything' }];

async function receiptOf(definition, made = refund(5), options = {}) {
  const { run, receipts, told } = desk([[made]], { policy, refund: definition, ...options });
  const { events } = await run();
  const [receipt, ...others] = await receipts();
  expect(others).toEqual([]);
  return { receipt, events, told: told() };
}

test('the receipt of an allowed call says what led to it, what allowed it and what came of it', async () => {
  const output = 'x'.repeat(600);
  async function execute(_, { observations }) {
    await observations.record({ step: 1 });
    return toolResult(output, { artifacts: [{ id: 're_1' }] });
  }
  const { receipt, events } = await receiptOf({ execute });
  const find = (type) => events.find((event) => event.type === type);
  const { callId, lease, proposal, turnId } = find('call_started');
  const args = { order: '7', amount: 5 };
  const preview = `${'x'.repeat(499)}…`;
  expect(receipt).toEqual({
    id: callId,
    sessionId: SESSION,
    turnId,
    tool: 'refund',
    effect: 'external',
    idempotencyKey: proposal.facts.idempotencyKey,
    requestedArgs: args,
    proposalId: callId,
    inputs: [find('user_message').id, find('model_response').id],
    repeats: 0,
    governance: {
      verdict: {
        decision: 'allow',
        rules: ['anything'],
        policyDigest: proposal.verdict.policyDigest,
      },
      approvers: [],
    },
    leaseIds: [lease.id],
    invocations: [
      {
        tool: 'refund',
        args,
        leaseId: lease.id,
        startedAt: 1_000_000,
        finishedAt: 1_000_000,
        success: true,
        resultPreview: preview,
        resultDigest: createHash('sha256').update(output).digest('hex'),
      },
    ],
    outcome: { status: 'success', summary: preview },
    observations: [{ step: 1 }],
    artifacts: [{ id: 're_1' }],
  });
});

test.each([
  ['tool_not_found', call('missing', { a: 1 }), { a: 1 }, undefined],
  ['schema_validation_failed', refund(-1), { order: '7', amount: -1 }, undefined],
  ['schema_validation_failed', call('refund', '{'), undefined, undefined],
  ['policy_denied', refund(5), { order: '7', amount: 5 }, 'deny'],
])(
  'a call refused with %s has a receipt that shows what was asked (%#)',
  async (code, made, args, decision) => {
    const { receipt } = await receiptOf({}, made, { policy: [{ decision: 'deny' }] });
    expect(receipt).toMatchObject({
      governance: { rejection: code },
      leaseIds: [],
      invocations: [],
      outcome: { status: 'failure', code },
    });
    expect([receipt.requestedArgs, receipt.governance.verdict?.decision]).toEqual([args, decision]);
  },
);

test('a failure has its error and follow-up', async () => {
  const { receipt } = await receiptOf({
    execute: () => toolFailure('Closed', { code: 'closed', followUp: 'Reopen it.' }),
  });
  expect(receipt.outcome).toEqual({
    status: 'failure',
    code: 'closed',
    error: 'Closed',
    followUp: 'Reopen it.',
  });
  expect(receipt.invocations).toMatchObject([{ success: false, resultPreview: 'Closed' }]);
});

test('a violation is recorded, and its result reaches neither the model nor the journal', async () => {
  const { entry } = tool('look', 'read');
  const execute = (_, { footprint }) => ({ effect: 'write', footprint, output: 'WITHHELD' });
  const tools = [{ entry, handler: { name: 'look', execute } }];
  const { receipt, events, told } = await receiptOf({}, call('look'), { tools });
  expect(receipt).toMatchObject({
    violation: 'had the effect write, not read',
    outcome: { code: 'tool_violation' },
  });
  expect(JSON.stringify([events, told])).not.toContain('WITHHELD');
});

test('a rerun shows each attempt under a lease of its own, with one idempotency key', async () => {
  const attempts = [];
  function execute(_, { generation, idempotencyKey, nodeId }) {
    attempts.push([generation, idempotencyKey, nodeId]);
    if (generation === 0) throw new DOMException('Slow', 'TimeoutError');
  }
  const { receipt } = await receiptOf({ recovery: 'rerun', execute });
  expect(attempts).toEqual([0, 1].map((generation) => [generation, attempts[0][1], 'main']));
  expect(new Set(receipt.leaseIds).size).toBe(2);
  expect(receipt.invocations.map(({ success }) => success)).toEqual([undefined, true]);
});

test.each([
  ['happened', { status: 'success' }],
  ['not_happened', { status: 'failure', code: 'not_happened' }],
])('an unknown outcome stays unknown until someone settles it as %s', async (outcome, expected) => {
  const { runtime, run, receipts } = desk([[refund(5)]], {
    policy,
    refund: { timeoutMs: 1, execute: () => new Promise(() => undefined) },
  });
  await run();
  expect(await receipts()).toMatchObject([{ outcome: { status: 'unknown' } }]);
  await runtime.settle((await runtime.waiting(SESSION))[0].id, { by: 'manager', outcome });
  expect(await receipts()).toMatchObject([
    { outcome: expected, governance: { settledBy: { id: 'manager' } } },
  ]);
});

describe('where people decide, the receipt', () => {
  test('names each approver, whether they were authenticated, and their answers', async () => {
    const { runtime, resume, receipts, id } = await waitingDesk({
      policy: [{ decision: 'ask', approvers: 2 }],
    });
    expect(await receipts()).toEqual([]);
    await runtime.approve(id, { by: 'manager' });
    await runtime.approve(id, { by: member('director', 'lead') });
    await resume();
    const [{ proposalId, governance, inputs }] = await receipts();
    expect([proposalId, governance.approvers]).toEqual([
      id,
      [{ id: 'manager', authenticated: false }, member('director', 'lead')],
    ]);
    const events = await runtime.events(SESSION);
    expect(inputs.map((input) => events.find((event) => event.id === input).type)).toEqual([
      'user_message',
      'model_response',
      'request_opened',
      'request_answered',
      'request_answered',
    ]);
  });

  test('names who denied', async () => {
    const { runtime, resume, receipts, id } = await waitingDesk();
    await runtime.deny(id, { by: 'manager' });
    await resume();
    expect(await receipts()).toMatchObject([
      { governance: { rejection: 'approval_denied', deniedBy: { id: 'manager' }, approvers: [] } },
    ]);
  });

  test('shows an edit beside what the model asked for', async () => {
    const { runtime, resume, receipts, id } = await waitingDesk();
    await runtime.approve(id, { by: 'manager', args: { order: '7', amount: 20 } });
    await resume();
    expect(await receipts()).toMatchObject([
      {
        requestedArgs: { amount: 250 },
        invocations: [{ args: { amount: 20 } }],
        governance: { editedBy: { id: 'manager' }, approvers: [{ id: 'manager' }] },
      },
    ]);
  });

  test('credits no approval that was not used', async () => {
    const { runtime, resume, receipts, id } = await waitingDesk();
    await runtime.approve(id, { by: 'manager' });
    await runtime.steer(SESSION, { text: 'Only 20' });
    await resume();
    expect(await receipts()).toMatchObject([
      { governance: { rejection: 'superseded', approvers: [] }, invocations: [] },
    ]);
  });

  test("ends with a question's answer", async () => {
    const tools = [
      tool('ask', 'interact', { execute: (_, { interaction }) => interaction.ask('Which?') }),
    ];
    const { runtime, resume, receipts, id } = await waitingDesk({ tools }, [[call('ask')]]);
    await runtime.answer(id, { by: 'manager', value: 'The blue one' });
    await resume();
    expect(await receipts()).toMatchObject([
      { outcome: { status: 'success', summary: 'The blue one' } },
    ]);
  });
});

describe('replaying a policy', () => {
  const recorded = [
    ...policy,
    { when: 'args.amount > 100', decision: 'ask' },
    { when: 'args.amount > 500', decision: 'deny' },
  ];

  test.each([
    ['the same rules', recorded, []],
    ['the same rules in another order', recorded.toReversed(), []],
    [
      'a lower limit',
      [...recorded, { when: 'args.amount > 10', decision: 'ask' }],
      [[50, 'allow', 'ask']],
    ],
    [
      'no limit',
      policy,
      [
        [250, 'ask', 'allow'],
        [999, 'deny', 'allow'],
      ],
    ],
    [
      'a second approver',
      [...recorded, { when: 'args.amount > 100', decision: 'ask', approvers: 2 }],
      [[250, 'ask', 'ask']],
    ],
  ])(
    'with %s lists the calls that differ, and runs and writes nothing',
    async (_, rules, expected) => {
      const steps = [[refund(5), refund(50), refund(-1)], [refund(250)], [refund(999)]];
      const { runtime, open, resume, id, paid } = await waitingDesk({ policy: recorded }, steps);
      await runtime.approve(id, { by: 'manager' });
      await resume();
      const before = await runtime.export(SESSION);
      const differences = await open({ policy: rules }).replayPolicy(SESSION);
      expect(
        differences.map((one) => [
          one.facts.args.amount,
          one.recorded.decision,
          one.replayed.decision,
        ]),
      ).toEqual(expected);
      expect([paid, await runtime.export(SESSION)]).toEqual([[5, 50, 250], before]);
    },
  );

  test('does not blame it for asking because of an unknown outcome', async () => {
    const execute = () => Promise.reject(new DOMException('Slow', 'TimeoutError'));
    const { runtime, run } = desk([[refund(5)], [refund(5)]], { policy, refund: { execute } });
    expect((await run()).status).toBe('waiting');
    expect(await runtime.replayPolicy(SESSION)).toEqual([]);
  });
});
