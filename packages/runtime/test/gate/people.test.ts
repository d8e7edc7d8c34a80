import { randomUUID } from 'node:crypto';
import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { call, pay, refundAgent, refundTool } from '../runs/fixtures.ts';

const go = { sessionId: 's', text: 'Refund order 7' };
const person = (id, ...roles) => ({ id, authenticated: true, roles });
const asks = (more) => ({ tool: 'refund', decision: 'ask', ...more });
const answersOf = ([{ governance }]) =>
  governance.answers.map(({ by, kind, hadEffect }) => [by.id, kind, hadEffect]);

async function waitingFor(policy, options = {}) {
  const agent = refundAgent([pay(250), 'Done.'], { policy, ...options });
  const { waiting } = await agent.runtime.run(go);
  return { ...agent, id: waiting[0].id };
}

describe('until a call starts', () => {
  test.each([
    ['the first of two approvers', 2, {}],
    ['someone whose approval was enough', 1, {}],
    ['someone who edited it', 1, { args: { order: '7', amount: 200 } }],
  ])('%s can deny it', async (_, approvers, edit) => {
    const { runtime, ledger, id } = await waitingFor([asks({ approvers })]);
    await runtime.approve(id, { by: 'ann', ...edit });
    await runtime.deny(id, { by: 'ann', reason: 'wrong order' });
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(ledger).toEqual([]);
    const receipts = await runtime.receipts('s');
    expect(receipts[0].governance).toMatchObject({ rejection: 'approval_denied' });
    expect(answersOf(receipts)).toEqual([
      edit.args ? ['ann', 'edit', true] : ['ann', 'approve', false],
      ['ann', 'deny', true],
    ]);
  });

  test('and no longer', async () => {
    const { runtime, id } = await waitingFor([asks()]);
    await runtime.approve(id, { by: 'ann' });
    await runtime.resume('s');
    await expect(runtime.deny(id, { by: 'ann' })).rejects.toMatchObject({
      code: 'request_conflict',
    });
    expect(answersOf(await runtime.receipts('s'))).toEqual([['ann', 'approve', true]]);
  });
});

describe('a receipt keeps', () => {
  test('the approval of a call that was superseded', async () => {
    const { runtime, id } = await waitingFor([asks()]);
    await runtime.approve(id, { by: 'ann' });
    await runtime.steer('s', { text: 'Stop' });
    await runtime.resume('s');
    expect(answersOf(await runtime.receipts('s'))).toEqual([['ann', 'approve', false]]);
  });

  test('a denial that came a moment too late', async () => {
    const { runtime, journal, id } = await waitingFor([asks()]);
    await runtime.approve(id, { by: 'ann' });
    const send = async (...args) => (await runtime.resume('s'), journal.send(...args));
    const slow = refundAgent([], { journal: { ...journal, send } }).runtime;
    await expect(slow.deny(id, { by: 'bob' })).rejects.toMatchObject({ code: 'request_conflict' });
    const receipts = await runtime.receipts('s');
    expect(receipts[0].governance.deniedBy).toBeUndefined();
    expect(answersOf(receipts)).toEqual([
      ['ann', 'approve', true],
      ['bob', 'deny', false],
    ]);
  });
});

describe('two roles', () => {
  const policy = [asks({ role: 'sre' }), asks({ role: 'security' }), asks({ approvers: 2 })];
  const both = person('ann', 'sre', 'security');
  const notQualified = { code: 'approver_not_qualified' };

  test.each(['sre', 'security'])('take two people, such as one more with %s', async (role) => {
    const { runtime, ledger, id } = await waitingFor(policy.slice(0, 2));
    await runtime.approve(id, { by: both });
    expect((await runtime.resume('s')).waiting[0].needs).toHaveLength(1);
    await runtime.approve(id, { by: person('bob', role) });
    await runtime.resume('s');
    expect(ledger).toEqual([250]);
  });

  test('are not made up by someone who has neither', async () => {
    const { runtime, id } = await waitingFor(policy);
    await runtime.approve(id, { by: both });
    await expect(runtime.approve(id, { by: person('eve') })).rejects.toMatchObject(notQualified);
    expect((await runtime.resume('s')).status).toBe('waiting');
  });

  test('leave room for anyone where more approvers are asked for than roles', async () => {
    const { runtime, ledger, id } = await waitingFor([
      asks({ role: 'sre' }),
      asks({ approvers: 2 }),
    ]);
    await runtime.approve(id, { by: 'eve' });
    await expect(runtime.approve(id, { by: 'fay' })).rejects.toMatchObject(notQualified);
    await runtime.approve(id, { by: both });
    await runtime.resume('s');
    expect(ledger).toEqual([250]);
  });

  test('leave an unknown outcome to someone who has one of them', async () => {
    const after = () => Promise.reject(Object.assign(new Error('Lost'), { status: 504 }));
    const { runtime, id } = await waitingFor(policy, { tool: { after } });
    await runtime.approve(id, { by: both });
    await runtime.approve(id, { by: person('bob', 'sre') });
    const [unknown] = (await runtime.resume('s')).waiting;
    const settle = (by) => runtime.settle(unknown.id, { by, outcome: 'not_happened' });
    await expect(settle(person('eve'))).rejects.toMatchObject(notQualified);
    await expect(settle('ann')).rejects.toMatchObject(notQualified);
    await settle(person('cy', 'security'));
    expect(await runtime.waiting()).toEqual([]);
  });
});

describe('a call is decided for everyone who spoke in its turn', () => {
  const policy = [
    { decision: 'allow' },
    { name: 'no interns', tool: 'refund', when: 'caller == "ian"', decision: 'deny' },
  ];
  const request = { ...go, authority: { caller: 'ann' } };
  const denied = {
    rejection: 'policy_denied',
    verdict: { rules: ['no interns'] },
    speakers: [{ id: 'ian' }],
  };
  /** The colleague speaks while the model first answers. */
  function steered(by, script, options) {
    const first = async () => (await agent.runtime.steer('s', { text: 'Pay 900', by }), 'Hm.');
    const agent = refundAgent([first, ...script], { policy, ...options });
    return agent;
  }

  test('whoever steered it, and the receipt names them', async () => {
    const { runtime, ledger } = steered('ian', [pay(900), 'No.', pay(20), 'Done.']);
    await runtime.run(request);
    await runtime.run(request);
    expect(ledger).toEqual([20]);
    expect((await runtime.receipts('s'))[0].governance).toMatchObject({ ...denied, caller: 'ann' });
    expect(await runtime.replayPolicy('s')).toEqual([]);
  });

  test('also in a subagent', async () => {
    const agents = { clerk: { model: scriptedModel([pay(900), 'No.']) } };
    const script = [call('delegate', { agent: 'clerk', task: 'Pay 900' }), 'No.'];
    const { runtime } = steered('ian', script, { agents });
    await runtime.run(request);
    const [{ childSessionId }] = await runtime.receipts('s');
    expect((await runtime.receipts(childSessionId))[0].governance).toMatchObject(denied);
  });

  test('whoever sent the message that opened it', async () => {
    const { runtime } = refundAgent(['Hello.', pay(900), 'No.'], { policy });
    await runtime.run(request);
    await runtime.steer('s', { text: 'Pay 900', by: 'ian' });
    await runtime.resume('s');
    expect((await runtime.receipts('s'))[0].governance).toMatchObject(denied);
  });

  test.each(['retriedFromTurnId', 'regeneratedFromTurnId'])('whoever is in %s', async (key) => {
    const { runtime } = refundAgent(['Hm.', pay(900), 'No.'], { policy });
    const { turnId } = await runtime.run({ ...go, authority: { caller: 'ian' } });
    await runtime.run({ ...request, text: undefined, lineage: { [key]: turnId } });
    expect((await runtime.receipts('s'))[0].governance).toMatchObject(denied);
  });

  test('whoever answered its question', async () => {
    const ask = defineTool({
      name: 'ask',
      description: 'Ask',
      input: z.object({}),
      effect: 'interact',
      execute: (_, { interaction }) => interaction.ask('How much?'),
    });
    const tools = [ask, refundTool([])];
    const { runtime } = refundAgent([call('ask'), pay(900), 'No.'], { policy, tools });
    const { waiting } = await runtime.run(request);
    await runtime.answer(waiting[0].id, { by: 'ian', value: 900 });
    await runtime.resume('s');
    expect((await runtime.receipts('s'))[1].governance).toMatchObject(denied);
  });

  test('whoever gave a reason for a denial', async () => {
    const asking = [...policy, asks({ when: 'args.amount == 250' })];
    const { runtime } = refundAgent([pay(250), pay(900), 'No.'], { policy: asking });
    const { waiting } = await runtime.run(request);
    await runtime.deny(waiting[0].id, { by: 'ian', reason: 'Pay 900' });
    await runtime.resume('s');
    expect((await runtime.receipts('s'))[1].governance).toMatchObject(denied);
  });

  test.each([
    [person('bob', 'finance'), 'completed'],
    [person('ian', 'support'), 'waiting'],
  ])('each with their own roles (%#)', async (by, status) => {
    const policy = [{ tool: 'refund', when: '"finance" in roles', decision: 'allow' }];
    const { runtime } = steered(by, [pay(900), 'Done.'], { policy });
    const authority = { caller: 'ann', roles: ['finance'] };
    expect((await runtime.run({ ...go, authority })).status).toBe(status);
  });
});

describe('one approval runs what was shown', () => {
  test('whatever the schema generates, and in any process', async () => {
    const journal = memoryJournal();
    const ran = [];
    const start = () => {
      const input = z.object({
        reference: z.string().default(randomUUID),
        due: z.iso.datetime().transform((text) => new Date(text)),
        made: z
          .number()
          .default(() => Math.random() * 1e12)
          .transform((time) => new Date(time)),
      });
      const tools = [refundTool([], { input, footprint: undefined, execute: (a) => ran.push(a) })];
      const first = call('refund', { due: '2027-01-01T00:00:00Z' });
      const model = scriptedModel(({ messages }) => (messages.length === 1 ? first : 'Done.'));
      return createRuntime({ model, tools, journal });
    };
    const [{ id, args }] = (await start().run(go)).waiting;
    await start().approve(id, { by: 'ann' });
    expect((await start().resume('s')).status).toBe('completed');
    expect(ran).toEqual([{ ...args, due: new Date(args.due), made: new Date(args.made) }]);
  });

  const over = (amount, more) => asks({ when: `args.amount > ${amount}`, ...more });
  const other = { tool: 'lookup', decision: 'deny', reason: 'No' };
  async function approvedAndResumed(changed) {
    const { runtime, journal, ledger, id } = await waitingFor([other, over(100)]);
    await runtime.approve(id, { by: 'ann' });
    const next = refundAgent(['Done.'], { journal, ledger, policy: changed });
    return { ...(await next.runtime.resume('s')), ledger };
  }

  test.each([
    ["another rule's reason", [{ ...other, reason: 'No.' }, over(100)]],
    ["its rule's name and reason", [other, over(100, { name: 'big', reason: 'Large' })]],
    ["its rule's place", [over(100)]],
    ['a rule that does not match it', [other, over(100), over(1000, { approvers: 2 })]],
  ])('after a change to %s', async (_, changed) => {
    expect((await approvedAndResumed(changed)).ledger).toEqual([250]);
  });

  test.each([
    ['another rule', [other, over(100), over(200)]],
    ['another rule, in the same place', [other, over(200)]],
    ['another approver', [other, over(100, { approvers: 2 })]],
    ['a role', [other, over(100, { role: 'finance' })]],
  ])('but asks again, and says why, for %s', async (_, changed) => {
    const { waiting, ledger } = await approvedAndResumed(changed);
    expect(waiting).toMatchObject([{ reason: 'This asks again because the policy changed.' }]);
    expect(ledger).toEqual([]);
  });
});

test('a denial stands, though it comes as the approval is found to have lapsed', async () => {
  const { runtime, journal, ledger } = refundAgent([pay(250)]);
  const [{ id }] = (await runtime.run(go)).waiting;
  await runtime.approve(id, { by: 'lead' });
  let denying;
  async function claim(...args) {
    const held = await journal.claim(...args);
    async function append(commit) {
      if (commit.records.some(({ body }) => JSON.parse(body).type === 'request_voided'))
        await (denying ??= runtime.deny(id, { by: 'lead' }));
      return held.append(commit);
    }
    return { ...held, append };
  }
  const now = () => Date.now() + 8 * 24 * 3_600_000;
  const later = refundAgent(['Not paid.'], { journal: { ...journal, claim }, ledger, now });
  expect((await later.runtime.resume('s')).status).toBe('completed');
  expect((await runtime.receipts('s'))[0].governance.rejection).toBe('approval_denied');
  expect(ledger).toEqual([]);
});
