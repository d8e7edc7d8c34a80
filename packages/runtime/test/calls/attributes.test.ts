import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { describe, expect, test } from 'vitest';
import { call, pay, refundAgent } from '../runs/fixtures.ts';

const attributes = { customer: 'c1', vip: false };
const refund = (amount, more) => ({
  tool: 'refund',
  args: { order: '7', amount },
  sessionId: 's',
  ...more,
});

test('a session names the caller who began it, and no later one', async () => {
  const { runtime } = refundAgent(['Hello.'], { policy: [{ decision: 'allow' }] });
  const by = (caller) => ({ authority: { caller } });
  await runtime.run({ sessionId: 'chat', text: 'Hi', ...by('ada') });
  await runtime.call(refund(5, { sessionId: 'chat', ...by('bo') }));
  await runtime.call(refund(6, by('bo')));
  await runtime.call(refund(7, by('ada')));
  await runtime.call(refund(8, { sessionId: 'anyone' }));
  await runtime.call(refund(9, { sessionId: 'anyone', ...by('ada') }));
  const sessions = await Promise.all(['chat', 's', 'anyone'].map((id) => runtime.session(id)));
  expect(sessions.map(({ caller }) => caller)).toEqual(['ada', 'bo', undefined]);
});

describe('attributes', () => {
  test('reach the tool, the conditions, the request and the receipt', async () => {
    const seen = [];
    const policy = [{ decision: 'allow' }, { when: '!attributes.vip', decision: 'ask' }];
    const after = (context) => seen.push(context.attributes, context.caller);
    const { runtime } = refundAgent([], { policy, tool: { after } });
    const request = refund(5, { authority: { caller: 'shop' } });
    const { waiting } = await runtime.call({ ...request, attributes });
    await runtime.approve(waiting[0].id, { by: 'lead' });
    await runtime.call(request);
    const [receipt] = await runtime.receipts('s');
    expect([seen, waiting[0].attributes, receipt.attributes]).toEqual([
      [attributes, 'shop'],
      attributes,
      attributes,
    ]);
  });

  test.each([
    ['call', (runtime, more) => runtime.call(refund(6, more))],
    ['run', (runtime, more) => runtime.run({ sessionId: 's', text: 'Go', ...more })],
    ['submit', (runtime, more) => runtime.submit({ sessionId: 's', text: 'Go', ...more })],
  ])('can be added to by a %s, and never changed', async (_, send) => {
    const { runtime } = refundAgent(['Done']);
    await runtime.call(refund(5, { attributes }));
    const before = await runtime.events('s');
    await expect(
      send(runtime, { attributes: { plan: 'pro', vip: 'false' } }),
    ).rejects.toMatchObject({
      code: 'attribute_conflict',
      message: expect.stringContaining('"vip"'),
    });
    const tooMany = Object.fromEntries(Array.from({ length: 31 }, (_, index) => [`k${index}`, 1]));
    await expect(send(runtime, { attributes: tooMany })).rejects.toThrow(/32/);
    expect(await runtime.events('s')).toEqual(before);
    await send(runtime, { attributes: { plan: 'pro', vip: false } });
    expect((await runtime.session('s')).attributes).toEqual({ ...attributes, plan: 'pro' });
  });

  test('that are refused do not use up the key of their call', async () => {
    const { runtime } = refundAgent([]);
    await runtime.call(refund(5, { attributes }));
    const keyed = refund(6, { idempotencyKey: 'k', attributes: { customer: 'c2' } });
    await expect(runtime.call(keyed)).rejects.toMatchObject({ code: 'attribute_conflict' });
    expect(await runtime.call({ ...keyed, sessionId: 't' })).toMatchObject({
      sessionId: 't',
      status: 'success',
    });
  });
});

describe("a session's origin", () => {
  test('is inherited, with its attributes, by subagents and branches', async () => {
    const script = [
      call('delegate', { agent: 'clerk', task: 'Pay' }),
      pay(5),
      'Paid',
      'Done',
      'Again',
    ];
    const options = {
      agents: { clerk: {} },
      policy: [{ decision: 'allow' }],
      origin: { project: 'shop' },
    };
    const { runtime } = refundAgent(script, options);
    const authority = { tenant: 'acme' };
    const { turnId } = await runtime.run({ sessionId: 's', text: 'Go', attributes, authority });
    const [{ childSessionId }] = await runtime.receipts('s');
    const branch = {
      sessionId: 'b',
      text: 'More',
      lineage: { parentSessionId: 's', branchOfTurnId: turnId },
    };
    await expect(runtime.run({ ...branch, attributes: { customer: 'c2' } })).rejects.toMatchObject({
      code: 'attribute_conflict',
    });
    await runtime.run(branch);
    const shared = { tenant: 'acme', project: 'shop', attributes };
    expect(await Promise.all(['s', childSessionId, 'b'].map(runtime.session))).toEqual([
      { sessionId: 's', kind: 'agent', rootId: 's', ...shared },
      { sessionId: childSessionId, kind: 'subagent', rootId: 's', ...shared },
      { sessionId: 'b', kind: 'agent', rootId: 'b', ...shared },
    ]);
    expect((await runtime.receipts(childSessionId))[0].attributes).toEqual(attributes);
    await expect(runtime.call(refund(5, { sessionId: childSessionId }))).rejects.toMatchObject({
      code: 'session_is_child',
    });
  });

  test('keeps another tenant out', async () => {
    const { runtime } = refundAgent(['Done']);
    const { turnId } = await runtime.run({
      sessionId: 's',
      text: 'Go',
      authority: { tenant: 'acme' },
    });
    const authority = { tenant: 'zeta' };
    const lineage = { parentSessionId: 's', branchOfTurnId: turnId };
    for (const attempt of [
      () => runtime.call(refund(5, { authority })),
      () => runtime.submit({ sessionId: 's', text: 'Go', authority }),
      () => runtime.run({ sessionId: 'b', text: 'Go', lineage, authority }),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: 'session_not_found' });
  });

  test("keeps an agent from an automation's session, whatever its id", async () => {
    const journal = memoryJournal();
    const flow = { run: async () => undefined };
    await createRuntime({ journal, flow, origin: { kind: 'automation' } }).submit({
      sessionId: 's',
      text: 'Go',
    });
    const { runtime } = refundAgent([], { journal });
    for await (const sessionId of runtime.due()) expect.unreachable(sessionId);
    for (const attempt of [() => runtime.resume('s'), () => runtime.call(refund(5))])
      await expect(attempt()).rejects.toMatchObject({ code: 'session_reserved' });
  });

  test('keeps turns and calls from taking an id that an automation will need', async () => {
    const { runtime } = refundAgent([]);
    const sessionId = 'automation:def:nightly';
    for (const attempt of [
      () => runtime.run({ sessionId, text: 'Go' }),
      () => runtime.submit({ sessionId, text: 'Go' }),
      () => runtime.call(refund(5, { sessionId })),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: 'session_reserved' });
    expect(await runtime.sessions()).toEqual([]);
  });

  test('does not follow from an id that looks like one', async () => {
    const { runtime } = refundAgent([]);
    await runtime.submit({ sessionId: 'child-1', text: 'Go' });
    const due = [];
    for await (const sessionId of runtime.due()) due.push(sessionId);
    expect([due, (await runtime.session('child-1')).kind]).toEqual([['child-1'], 'agent']);
  });
});
