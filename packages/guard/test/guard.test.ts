import { currentCall, guard, GuardError } from '@tollgate/guard';
import { defineTool, memoryJournal } from '@tollgate/runtime';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { by, desk, Refund, refund, session } from './desk.ts';

const coded = (code, message = /./) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

describe('a plain function', () => {
  test('rejects with the reply while it waits, and goes on with the edit', async () => {
    const { gate, pay, runtime } = desk();
    const [guarded, onReply] = [gate.wrap('refund', pay, { input: Refund }), vi.fn()];
    const error = await guarded(refund(250).args).catch((thrown) => thrown);
    expect([error instanceof GuardError, error.code]).toEqual([true, 'waiting']);
    await runtime.approve(error.reply.waiting[0].id, { ...by, args: refund(120).args });
    expect(await guarded(refund(250).args, { onReply })).toBe('Paid 120');
    expect(onReply.mock.calls).toMatchObject([[{ editedArgs: { amount: 120 } }]]);
  });

  test('is one call for each idempotency key', async () => {
    const { gate, pay, paid } = desk();
    const guarded = gate.wrap('refund', pay);
    for (const idempotencyKey of 'aab')
      expect(await guarded(refund(5).args, { idempotencyKey })).toBe('Paid 5');
    expect(paid).toEqual([5, 5]);
  });

  test('gets its call, and throws its own error', async () => {
    const own = new RangeError('No funds');
    const run = vi.fn((_, call) => Promise.reject(call === currentCall() ? own : undefined));
    await expect(desk().gate.wrap('refund', run)(refund(5).args)).rejects.toBe(own);
    expect(currentCall).toThrow(coded('tool_not_guarded'));
  });

  test('with no session is a repeat in another process, but not for another caller', async () => {
    const journal = memoryJournal();
    const call = (caller) =>
      guard({ journal, defaultDecision: 'allow' }).wrap('ship', () => 'Sent')(
        {},
        { authority: { caller } },
      );
    expect([await call('ann'), await call('bo')]).toEqual(['Sent', 'Sent']);
    await expect(call('ann')).rejects.toEqual(coded('waiting', /repeat/));
  });

  test("lays a call's scope over its own, and loses none of it to undefined", async () => {
    const { gate } = desk({ defaultDecision: 'allow' });
    const where = (_, { sessionId, attributes }) => ({ sessionId, ...attributes });
    const own = gate.wrap('own', where, { ...session, attributes: { customer: 'c' } });
    const missing = { sessionId: undefined, attributes: undefined };
    expect(await own({}, missing)).toEqual({ ...session, customer: 'c' });
    expect((await own({}, { series: 'jobs' })).sessionId).toMatch(/^jobs-/);
    const inSeries = gate.wrap('in_series', where, { series: 'jobs' });
    expect(await inSeries({}, { sessionId: 't' })).toEqual({ sessionId: 't' });
  });

  test.each([function* () {}, async function* () {}])('cannot be a generator', (run) => {
    expect(() => desk().gate.wrap('ship', run)).toThrow(coded('tool_unguardable', /generator/));
  });

  test('can call another in a different session, and is told at once of one in its own', async () => {
    const { gate } = desk({ defaultDecision: 'allow' });
    const inner = gate.wrap('inner', () => 'In');
    const outer = gate.wrap('outer', ({ sessionId }) => inner({}, { sessionId }), session);
    expect(await outer({ sessionId: 'other' })).toBe('In');
    await expect(outer(session)).rejects.toEqual(coded('call_nested'));
  });
});

describe('the policy', () => {
  test('is checked against each tool as it comes, and holds as it was after a refusal', async () => {
    const policy = [
      { tool: 'ship', decision: 'allow' },
      { tool: 'refund', when: 'args.amout > 100', decision: 'ask' },
    ];
    const { gate, pay } = desk({ policy });
    const ship = gate.wrap('ship', () => 'Sent');
    for (let times = 0; times < 2; times++)
      expect(() => gate.wrap('refund', pay, { input: Refund })).toThrow(
        coded('policy_invalid', /amout/),
      );
    expect(await ship({})).toBe('Sent');
  });

  test('is checked again when a tool comes with another schema', () => {
    const { gate, pay } = desk();
    gate.wrap('refund', pay, { input: Refund });
    const input = z.object({ cents: z.number() });
    expect(() => gate.wrap('refund', pay, { input })).toThrow(coded('policy_invalid', /amount/));
  });

  test('has its examples run before a call', async () => {
    const examples = [{ args: refund(5).args, decision: 'deny' }];
    const { gate, pay, paid } = desk({ policy: [{ tool: 'refund', decision: 'allow', examples }] });
    const guarded = gate.wrap('refund', pay, { input: Refund });
    await expect(guarded(refund(5).args)).rejects.toEqual(coded('policy_invalid', /examples/));
    expect(paid).toEqual([]);
  });

  test('keeps totals, and remembers earlier calls', async () => {
    const policy = [
      { tool: 'refund', decision: 'allow' },
      {
        tool: 'refund',
        when: "last('get_order', {'order': args.order}) == null",
        decision: 'deny',
      },
      { name: 'cap', tool: 'refund', limit: { sum: 'args.amount', max: 10 }, decision: 'deny' },
    ];
    const { gate, pay, paid, runtime } = desk({
      policy,
      overrides: { get_order: { effect: 'read' } },
    });
    const guarded = gate.wrap('refund', pay, { input: Refund });
    await expect(guarded(refund(6).args)).rejects.toEqual(coded('policy_denied'));
    await gate.wrap('get_order', () => ({ total: 6 }))({ order: '7' });
    await guarded(refund(6).args);
    await expect(guarded(refund(7).args)).rejects.toEqual(coded('policy_denied', /cap/));
    expect([paid, await runtime.totals()]).toMatchObject([[6], [{ total: 6 }]]);
  });

  const wrapping = (tool, overrides) => () =>
    desk({ policy: [{ tool, decision: 'deny' }], overrides }).gate.wrap('send_mail', String);

  test.each(
    ['Send_Mail', 'send-mail', 'sendMail', 'send_mails', 'sedn_mail', 'Send_*', '{pay,send_mal}']
      .map((tool) => [tool])
      .concat([[['pay', 'sen_mail']]]),
  )('is refused if it names %s', (tool) =>
    expect(wrapping(tool)).toThrow(coded('policy_invalid', /did you mean "send_mail"/)),
  );

  test.each([['send_fax'], ['crm_*'], ['!(send_mail)'], ['send_mails', { send_mails: {} }]])(
    'may name %s, which another process may wrap',
    (tool, overrides) => {
      expect(wrapping(tool, overrides)).not.toThrow();
    },
  );
});

test.each([
  ['polcy', () => desk({ polcy: [] })],
  ['overrides.refund.efect', () => desk({ overrides: { refund: { efect: 'read' } } })],
  ['overrides.refund.effect', () => desk({ overrides: { refund: { effect: 'delegate' } } })],
  ['waitMs', () => desk({ waitMs: -1 })],
  ['policy[0].decision', () => desk({ policy: [{ decision: 'alow' }] })],
  ['sessionID', () => desk().gate.aiSdk({}, { sessionID: 's' })],
  ['scope', () => desk().gate.wrap('ship', String, () => session)],
  ['prompt.by', () => desk().gate.langchain([], { prompt: {} })],
  ['tools', () => desk().gate.aiSdk([])],
  ['tools', () => desk().gate.openaiAgents({})],
  ['tools', () => desk().gate.wrap(String)],
])('a fault in %s throws at once, with its place', (place, make) => {
  expect(make).toThrow(`${place}: `);
});

test('a scope that comes as a promise is refused, and not taken for the shared one', async () => {
  const { gate, pay, paid } = desk();
  const tools = gate.aiSdk({ refund: { inputSchema: Refund, execute: pay } }, async () => session);
  const calling = tools.refund.execute(refund(5).args, { toolCallId: '1', messages: [] });
  await expect(calling).rejects.toEqual(coded('options_invalid', /promise/));
  expect(paid).toEqual([]);
});

test("a tool of the runtime's own shares the policy, and keeps its name", async () => {
  const own = { name: 'refund', description: '', input: Refund, effect: 'external' };
  const { gate, runtime } = desk({ tools: [defineTool({ ...own, execute: () => 'Paid' })] });
  expect(await runtime.call({ tool: 'refund', args: refund(5).args })).toMatchObject({
    output: 'Paid',
  });
  expect(() => gate.wrap('refund', String)).toThrow(coded('tool_duplicate'));
});

test('a read that times out tells the model so, and asks nobody', async () => {
  const { gate, runtime } = desk({ overrides: { look: { effect: 'read' } } });
  const look = gate.wrap(
    'look',
    vi.fn().mockRejectedValueOnce(new DOMException('Slow', 'TimeoutError')).mockReturnValue('Seen'),
  );
  await expect(look({})).rejects.toThrow(/Slow/);
  expect([await runtime.waiting(), await look({})]).toEqual([[], 'Seen']);
});
