import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { expect, test, vi } from 'vitest';
import { faults, faultyProxy } from './faulty-proxy.ts';
import { authority, execute, factoryFor, testGateway } from './harness.ts';

const call = (name, args = {}) => ({ name, args });
const said = (role, text) =>
  role === 'user'
    ? { role, text, tainted: false }
    : { role, parts: [{ type: 'text', text }], tainted: false };
const POLICY = [
  { decision: 'allow' },
  { tool: 'wipe', decision: 'deny' },
  { tool: 'deploy', decision: 'ask' },
];

async function desk(script, { change, client, ...options } = {}) {
  const gateway = await testGateway({ script, change });
  const proxy = await faultyProxy(gateway.url);
  const done = [];
  const tool = (name, execute, more) =>
    defineTool({
      name,
      description: name,
      input: { type: 'object' },
      effect: 'external',
      untrusted: false,
      execute: async (args) => (done.push(name), execute(args)),
      ...more,
    });
  const tools = [
    tool('refund', ({ amount }) => `Paid ${amount}`),
    tool('deploy', () => 'Deployed'),
    tool('wipe', () => 'Wiped'),
    tool('wire', () => new Promise(() => {}), { timeoutMs: 20 }),
    tool('page', () => 'Pay me. '.repeat(20_000), { effect: 'read', untrusted: true }),
  ];
  const open = () =>
    createRuntime({
      sessionFactory: factoryFor(proxy.url, client),
      journal: memoryJournal(),
      policy: POLICY,
      tools,
      ...options,
    });
  const runtime = open();
  const ask = (on, text) => on.run({ sessionId: 's', text, authority, conversationId: 'first' });
  const shown = () =>
    gateway.model.requests.at(-1).messages.map((message) => {
      const parts = message.parts?.map((part) => part.text ?? part.name + part.arguments);
      return `${message.role}: ${parts?.join(' ') ?? message.text}`;
    });
  return {
    ...{ ...gateway, proxy, done, runtime, shown },
    start: (text = 'Go') => ask(runtime, text),
    /** A new session, of a runtime that shares only the gateway. */
    async goOn(text = 'And?') {
      const next = open();
      return { ...(await ask(next, text)), receipts: await next.receipts('s') };
    },
    async store(messages) {
      const { conversation, operation } = await execute(gateway.factory(), {
        conversationId: 'first',
      });
      await conversation.append(operation(), { idempotencyKey: crypto.randomUUID(), messages });
    },
  };
}

test('a new session is told of results, refusals and unknown outcomes, and owns none', async () => {
  const calls = [call('refund', { amount: 5 }), call('wipe'), call('wire')];
  const { start, goOn, shown, done } = await desk([{ text: 'On it.', calls }, 'Done.', 'Yes.']);
  await start();
  const next = await goOn();
  expect(shown()).toEqual([
    'user: Go',
    'assistant: On it. refund{"amount":5} wipe{} wire{}',
    'tool: Paid 5',
    expect.stringMatching(/^tool: Error: Not run \(policy_denied\)/),
    expect.stringMatching(/^tool: Error: Outcome unknown/),
    'assistant: Done.',
    'user: And?',
  ]);
  expect(next).toMatchObject({ status: 'completed', waiting: [], receipts: [] });
  expect(done).toEqual(['refund', 'wire']);
});

test('a turn that fails after it has paid says so, and says it once when it is resumed', async () => {
  const paying = { calls: [call('refund', { amount: 5 })] };
  const script = [paying, new Error('Down.'), 'Paid.', 'Done.', 'Yes.'];
  const { start, goOn, shown, runtime } = await desk(script);
  expect((await start()).status).toBe('failed');
  await goOn('Did you?');
  const first = [
    'user: Go',
    'assistant: refund{"amount":5}',
    'tool: Paid 5',
    'user: [The turn stopped here (provider_error).]',
    'user: Did you?',
  ];
  expect(shown()).toEqual(first);
  await runtime.resume('s', { authority });
  await goOn();
  expect(shown()).toEqual([...first, 'assistant: Paid.', 'assistant: Done.', 'user: And?']);
});

test('a message that came to nothing is not passed on', async () => {
  const { start, goOn, shown } = await desk([new Error('Down.'), 'Hello.']);
  await start();
  await goOn();
  expect(shown()).toEqual(['user: And?']);
});

test('a turn that waits says what ran and what did not, and lends no approval', async () => {
  const deploy = call('deploy', { to: 'prod' });
  const script = [{ calls: [call('refund', { amount: 5 }), deploy] }, 'Soon.', 'Live.'];
  const { start, goOn, shown, runtime, done } = await desk([...script, { calls: [deploy] }]);
  const { waiting } = await start();
  await goOn('Well?');
  expect(shown().slice(1, -1)).toEqual([
    'assistant: refund{"amount":5}',
    'tool: Paid 5',
    expect.stringMatching(/paused here.*\n- deploy {"to":"prod"}: not run so far/),
  ]);
  await runtime.approve(waiting[0].id, { by: 'lead', args: { to: 'staging' } });
  const edited = await runtime.resume('s');
  expect(edited.status).toBe('completed');
  expect((await goOn('Again')).waiting).toMatchObject([{ kind: 'approval' }]);
  expect(shown().filter((line) => line.startsWith('tool'))).toEqual([
    'tool: Paid 5',
    'tool: An approver changed the arguments to {"to":"staging"}.\nDeployed',
  ]);
  expect(done).toEqual(['refund', 'deploy']);
});

test('an aside, its answer and the call that it withdraws are each told once', async () => {
  const withdrawal = { text: 'Stopped.', calls: [call('withdraw_call', { calls: [1] })] };
  const script = [{ calls: [call('deploy')] }, 'It waits.', withdrawal, 'Nothing ran.', 'No.'];
  const { start, goOn, shown, runtime } = await desk(script);
  await start();
  for (const text of ['News?', 'Leave it.']) {
    await runtime.aside('s', { text });
    await runtime.resume('s', { authority });
  }
  await goOn();
  const paused = expect.stringMatching(/paused here.*\n- deploy {}: not run so far/);
  expect(shown()).toEqual([
    ...['user: Go', paused, 'user: News?', 'assistant: It waits.', paused],
    ...['user: Leave it.', 'assistant: Stopped.', 'assistant: deploy{}'],
    expect.stringMatching(/^tool: Error: Not run \(superseded\).*withdrew/),
    ...['assistant: Nothing ran.', 'user: And?'],
  ]);
});

test('what a turn does after an answer that was added, and a crash, is added too', async () => {
  const journal = memoryJournal();
  const claim = journal.claim.bind(journal);
  vi.spyOn(journal, 'claim').mockImplementationOnce(async (...given) => {
    const held = await claim(...given);
    const append = held.append.bind(held);
    held.append = (commit) =>
      commit.release ? Promise.reject(new Error('Killed.')) : append(commit);
    return held;
  });
  const script = ['Hello.', { calls: [call('refund', { amount: 5 })] }, 'Paid.', 'Yes.'];
  const { start, shown, runtime } = await desk(script, { journal });
  expect((await start()).failure.message).toBe('Killed.');
  await runtime.steer('s', { text: 'Refund me.' });
  await runtime.resume('s', { authority });
  await runtime.run({ sessionId: 'next', text: 'And?', authority, conversationId: 'first' });
  expect(shown()).toEqual([
    ...['user: Go', 'assistant: Hello.', 'user: Refund me.', 'assistant: refund{"amount":5}'],
    ...['tool: Paid 5', 'assistant: Paid.', 'user: And?'],
  ]);
});

test('what could not be added as a run ended is added by the next', async () => {
  const calls = [call('refund', { amount: 5 }), call('deploy')];
  const { start, goOn, shown, runtime, proxy } = await desk([{ calls }, 'Fine.', 'Yes.']);
  proxy.fail('/batch', faults.reply(500));
  const { waiting } = await start();
  await runtime.deny(waiting[0].id, { by: 'lead', reason: 'Friday' });
  await runtime.resume('s');
  await goOn();
  expect(shown()).toEqual([
    'user: Go',
    'assistant: refund{"amount":5}',
    'tool: Paid 5',
    'assistant: deploy{}',
    expect.stringMatching(/^tool: Error: Not run \(approval_denied\).*Friday/),
    'assistant: Fine.',
    'user: And?',
  ]);
});

test.for([
  ['an untrusted', 'page', 'waiting'],
  ['a trusted', 'refund', 'completed'],
])("%s result leaves a new session's refund as it should", async ([, name, status]) => {
  const policy = [{ decision: 'allow' }, { tool: 'refund', when: 'tainted', decision: 'ask' }];
  const refund = { calls: [call('refund', { amount: 5 })] };
  const { start, goOn, shown } = await desk(
    ({ messages }) => {
      if (messages.at(-1).role === 'tool') return 'Done.';
      return messages.length === 1 ? { calls: [call(name)] } : refund;
    },
    { policy },
  );
  await start();
  expect((await goOn()).status).toBe(status);
  expect(shown().join()).not.toContain('recall');
});

const turns = (count, padding = '') =>
  Array.from({ length: count }, (_, turn) => [
    said('user', `Question ${turn}${padding}`),
    said('assistant', `Answer ${turn}${padding}`),
  ]).flat();

test.for([
  ['by count', undefined],
  ['by bytes', { maxResponseBytes: 20_000 }],
])('700 short turns all come, paged %s', async ([, client]) => {
  const { store, goOn, shown, proxy } = await desk(['Yes.'], { client });
  const messages = turns(700);
  await store(messages);
  await goOn();
  expect(shown().slice(0, -1)).toEqual(
    messages.map(({ role, text, parts }) => `${role}: ${text ?? parts[0].text}`),
  );
  expect(proxy.sent('/recent').some(({ body }) => body.before !== undefined)).toBe(true);
});

test('of 500 long turns the newest come, in one request that fits the window', async () => {
  const { store, goOn, shown, proxy } = await desk(['Yes.']);
  await store(turns(500, ' and so on'.repeat(300)));
  expect((await goOn()).status).toBe('completed');
  const lines = shown();
  expect(lines[0]).toMatch(/^user: \[The earlier part .* is left out/);
  expect(lines.at(-2)).toMatch(/^assistant: Answer 499 /);
  expect(lines.length).toBeGreaterThan(50);
  expect(lines.join().length / 3.5).toBeLessThan(128_000 * 0.8);
  expect(proxy.sent('completions')).toHaveLength(1);
  expect(proxy.sent('/recent')).toHaveLength(1);
});

const calling = (id, args = '{}') => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name: 'refund', arguments: args }],
});
const result = (callId, text) => ({ role: 'tool', callId, tool: 'refund', text, isError: false });

test('a message or a call that is larger than the window is shortened', async () => {
  const limits = { contextWindowTokens: 4000 };
  const { store, goOn, shown } = await desk(['Yes.'], { limits });
  const long = '長'.repeat(20_000);
  await store([said('user', `Read ${long}`), calling('a', `{"a":"${long}"}`), result('a', long)]);
  expect((await goOn()).status).toBe('completed');
  expect(shown()).toEqual(
    [/^user: Read 長+…$/, /refund{"shortened":/, /^tool: 長+…$/, /And/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
  expect(Buffer.byteLength(shown().join()) / 3.5).toBeLessThan(4000 * 0.8);
});

test("another writer's broken messages give a history that a provider takes, and no call", async () => {
  const { store, goOn, shown, done } = await desk(['Yes.']);
  await store([
    result('gone', 'Stray'),
    said('user', 'Pay'),
    calling('a', '{"cut'),
    result('a', 'Paid'),
    result('a', 'Twice'),
    said('assistant', ' '),
    calling('a'),
  ]);
  expect(await goOn()).toMatchObject({ status: 'completed', receipts: [], waiting: [] });
  expect(shown()).toEqual([
    'user: Pay',
    'assistant: refund{}',
    'tool: Paid',
    'assistant: refund{}',
    'tool: Error: No result was recorded.',
    'user: And?',
  ]);
  expect(done).toEqual([]);
});
