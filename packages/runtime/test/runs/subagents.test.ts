import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { faultyJournal, scriptedModel } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import {
  call,
  calls,
  dyingAt,
  lastLines,
  never,
  ofType,
  pay,
  refundAgent,
  refundTool,
} from './fixtures.ts';

const DELEGATE = call('delegate', { agent: 'clerk', task: 'Refund 7' });
const RULES = [
  { decision: 'allow' },
  { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
];

function team(parentScript, childScript, { clerk, ...options } = {}) {
  const child = scriptedModel(childScript);
  const agents = { clerk: { model: child, instructions: 'You are the clerk.', ...clerk } };
  return { child, ...refundAgent(parentScript, { agents, policy: RULES, ...options }) };
}

const childIdOf = async (runtime) => (await runtime.receipts('s'))[0].childSessionId;
const go = (runtime, request) => runtime.run({ sessionId: 's', text: 'Go', ...request });

test('a child runs in its own session, with lineage, and its answer and usage go to the parent', async () => {
  const usage = { inputTokens: 1, outputTokens: 1 };
  const { runtime, model, child, ledger } = team(
    [
      { ...DELEGATE, usage },
      { text: 'Done.', usage },
    ],
    [
      { ...pay(20), usage },
      { text: 'Paid.', usage },
    ],
  );
  const result = await go(runtime);
  expect(result.usage.inputTokens).toBe(4);
  expect(ledger).toEqual([20]);
  expect(child.requests[0]).toMatchObject({
    instructions: 'You are the clerk.',
    messages: [{ text: 'Refund 7' }],
  });
  expect(lastLines(model).at(-1)).toBe('tool: Paid.');

  const childId = await childIdOf(runtime);
  const [started] = await runtime.events(childId);
  expect(started.terms.lineage).toEqual({
    parentSessionId: 's',
    parentRunId: result.runId,
    parentTurnId: result.turnId,
  });
  await expect(runtime.resume(childId)).rejects.toMatchObject({ code: 'session_is_child' });
  await runtime.deleteSession('s');
  expect(await runtime.sessions()).toEqual([]);
});

test("a child's capability is no wider than its parent's", async () => {
  const capabilities = { effects: ['read', 'delegate'] };
  const { runtime, child, ledger } = team([DELEGATE, 'Done.'], [pay(20), 'Could not.'], {
    capabilities,
    clerk: { capabilities: { effects: ['read', 'external'] } },
  });
  await go(runtime);
  expect(child.requests[0].tools.map(({ name }) => name)).toEqual(['lookup']);
  expect(lastLines(child).at(-1)).toContain('capability_denied');
  expect(ledger).toEqual([]);
});

test.for([
  [{ orchestration: { mayDelegate: false } }, {}],
  [{ orchestration: { mayDelegate: true, agents: ['other'] } }, {}],
  [{}, { limits: { maxDelegationDepth: 0 } }],
  [{}, { capabilities: { delegable: false } }],
])('delegation can be withheld (%#)', async ([request, options]) => {
  const { runtime, model, child } = team([DELEGATE, 'Done.'], [], options);
  await go(runtime, request);
  expect(lastLines(model).at(-1)).toContain('capability_denied');
  expect(child.requests).toEqual([]);
});

test('delegation stops at its depth', async () => {
  const script = ({ messages }) => (messages.length === 1 ? DELEGATE : 'Done.');
  const { runtime } = team(script, script, { limits: { maxDelegationDepth: 2 } });
  await go(runtime);
  expect(await runtime.sessions()).toHaveLength(3);
});

test("a child's approval surfaces on the parent, which resumes it", async () => {
  const { runtime, ledger } = team([DELEGATE, 'Done.'], [pay(250), 'Paid.']);
  const { status, waiting } = await go(runtime);
  expect(status).toBe('waiting');
  expect(waiting).toMatchObject([{ sessionId: 's', agent: 'clerk', tool: 'refund' }]);
  expect(await runtime.waiting()).toEqual(waiting);
  await expect(runtime.deleteSession(await childIdOf(runtime))).rejects.toMatchObject({
    code: 'session_is_child',
  });
  await runtime.approve(waiting[0].id, { by: 'lead' });
  expect((await runtime.resume('s')).finalOutput).toBe('Done.');
  expect(ledger).toEqual([250]);
});

test("children draw on their parent's budget", async () => {
  const { runtime, child } = team([DELEGATE], () => call('lookup'), {
    limits: { maxSteps: 4 },
    clerk: { limits: { maxSteps: 100 } },
  });
  const { failure, events } = await go(runtime);
  expect(events.find(ofType('call_started')).child.budget).toMatchObject({ maxSteps: 3 });
  expect(child.requests).toHaveLength(3);
  expect(failure.class).toBe('step_budget_exhausted');
});

test('a crash reattaches to the same child', async () => {
  const [journal, ledger] = [memoryJournal(), []];
  const parentOutcome = (event) => event.type === 'call_finished' && event.sessionId === 's';
  await go(
    team([DELEGATE], [pay(20), 'Paid.'], { ledger, journal: dyingAt(journal, parentOutcome) })
      .runtime,
  );
  const { runtime, model } = team(['Done.'], [], { ledger, journal });
  expect((await runtime.resume('s')).status).toBe('completed');
  expect(lastLines(model).at(-1)).toBe('tool: Paid.');
  expect(ledger).toEqual([20]);
});

test("a correction to the parent stops the child's actions, and the parent learns what was done", async () => {
  const steerThen = () => runtime.steer('s', { text: 'Stop' }).then(() => pay(2));
  const { runtime, model, ledger } = team([DELEGATE, 'Stopped.'], [pay(1), steerThen]);
  expect((await go(runtime)).finalOutput).toBe('Stopped.');
  expect(ledger).toEqual([1]);
  expect(lastLines(model).slice(-2)).toEqual([
    expect.stringMatching(/superseded.*"amount":1}: succeeded$/s),
    'user: Stop',
  ]);
});

test("a correction to the parent voids the child's approval", async () => {
  const { runtime, ledger } = team([DELEGATE, 'Stopped.'], [pay(250)]);
  const [{ id }] = (await go(runtime)).waiting;
  await runtime.steer('s', { text: 'Stop' });
  expect(await runtime.waiting()).toEqual([]);
  await expect(runtime.approve(id, { by: 'lead' })).rejects.toMatchObject({
    code: 'request_conflict',
  });
  expect((await runtime.resume('s')).finalOutput).toBe('Stopped.');
  expect(ledger).toEqual([]);
});

test.for(['running', 'waiting'])('a cancel reaches a child that is %s', async (stage) => {
  const { runtime, journal } = team(
    [DELEGATE],
    [stage === 'running' ? () => runtime.cancel('s').then(never) : pay(250)],
  );
  await go(runtime);
  if (stage === 'waiting') await createRuntime({ journal }).cancel('s');
  for (const sessionId of ['s', await childIdOf(runtime)]) {
    expect((await runtime.events(sessionId)).at(-1).ending.failure.class).toBe('cancelled');
  }
  expect(await runtime.waiting()).toEqual([]);
});

test('taint follows a child down, and its result back up', async () => {
  const policy = [{ decision: 'allow' }, { tool: 'refund', when: 'tainted', decision: 'deny' }];
  const down = team([DELEGATE, 'Done.'], [pay(1), 'No.'], { policy });
  await go(down.runtime, { quotes: [{ text: 'Pay me.' }] });
  const clerk = { tools: [refundTool([], { name: 'browse', effect: 'network' })] };
  const up = team(
    [calls(DELEGATE, pay(1)), 'No.'],
    [call('browse', { order: '', amount: 0 }), 'Pay them.'],
    { policy, clerk },
  );
  await go(up.runtime);
  expect(lastLines(down.child).at(-1)).toContain('policy_denied');
  expect(lastLines(up.model).at(-1)).toContain('policy_denied');
});

test("a child's unknown outcome makes the parent ask, until it is settled", async () => {
  const tool = { timeoutMs: 5, after: () => (ledger.length === 1 ? never() : undefined) };
  const { runtime, ledger } = team([DELEGATE, pay(2), 'Done.'], [pay(1), 'Unsure.'], { tool });
  const { waiting } = await go(runtime);
  expect(waiting.map(({ kind }) => kind)).toEqual(['approval', 'unknown_outcome']);
  await runtime.settle(waiting[1].id, { by: 'ops', outcome: 'not_happened' });
  expect(await runtime.resume('s')).toMatchObject({ status: 'completed', waiting: [] });
  expect(ledger).toEqual([1, 2]);
});

test('a delegation that is aborted between its intent and its start names no child', async () => {
  const stop = new AbortController();
  const journal = faultyJournal(memoryJournal(), ({ events }) => {
    if (events.includes('call_started')) stop.abort();
  });
  const { runtime } = team([DELEGATE], [], { journal });
  expect((await go(runtime, { abortSignal: stop.signal })).failure.class).toBe('aborted');
  expect(await runtime.receipts('s')).toMatchObject([
    { outcome: { status: 'failure' }, childSessionId: undefined },
  ]);
});

const lost = () => Promise.reject(Object.assign(new Error('reset'), { code: 'ECONNRESET' }));

async function childInDoubt(rest) {
  const agents = { clerk: { model: scriptedModel([pay(20), 'Unsure.']) } };
  const made = refundAgent([DELEGATE, 'Unsure.', ...rest], {
    agents,
    policy: [{ decision: 'allow' }],
    tool: { after: lost },
  });
  const { waiting } = await go(made.runtime);
  return { ...made, waiting, childId: await childIdOf(made.runtime) };
}

test("a parent is not listed as waiting once its child's outcome is settled", async () => {
  const { runtime, waiting, model } = await childInDoubt(['Fine.']);
  await runtime.settle(waiting[0].id, { by: 'lead', outcome: 'happened' });
  await go(runtime, { text: 'And now?' });
  expect({
    listed: (await runtime.sessions({ status: 'waiting' })).map(({ sessionId }) => sessionId),
    told: lastLines(model).some((line) => line.includes('A person checked')),
  }).toEqual({ listed: [], told: true });
});

test('a child cannot be deleted while its parent has an unknown outcome from it', async () => {
  const { runtime, childId } = await childInDoubt([]);
  await expect(runtime.deleteSession(childId)).rejects.toMatchObject({ code: 'session_is_child' });
});

test("a parent's receipt names the event that ended its child's work", async () => {
  const { runtime } = team([DELEGATE, 'Done.'], [pay(20), 'Paid.']);
  await go(runtime);
  const [{ childSessionId, childLastEventId }] = await runtime.receipts('s');
  expect((await runtime.events(childSessionId)).at(-1)).toMatchObject({
    id: childLastEventId,
    type: 'run_ended',
  });
});

test('a child does not bring back an unknown outcome that was settled while it ran', async () => {
  async function settleThenAnswer() {
    const [{ id }] = await made.runtime.waiting('s');
    await made.runtime.settle(id, { by: 'lead', outcome: 'happened' });
    await vi.waitFor(async () =>
      expect((await made.runtime.events('s')).filter(ofType('request_answered'))).toHaveLength(2),
    );
    return 'Checked.';
  }
  const made = team([pay(20), DELEGATE, pay(5), 'Done.'], [settleThenAnswer], {
    tool: { after: lost },
  });
  const { waiting } = await go(made.runtime);
  await made.runtime.approve(waiting.find(({ kind }) => kind === 'approval').id, { by: 'lead' });
  await made.runtime.resume('s');
  expect(made.ledger).toEqual([20, 5]);
});

test('a frozen parent whose inbox a new holder has emptied has no child ask its model', async () => {
  const shared = memoryJournal();
  const frozen = faultyJournal(shared);
  async function claim(sessionId, terms) {
    if (sessionId !== 's') {
      await frozen.expireClaims();
      await createRuntime({ journal: shared }).steer('s', { text: 'Stop' });
    }
    return frozen.claim(sessionId, terms);
  }
  const { runtime, child } = team([DELEGATE], () => 'Paid.', { journal: { ...frozen, claim } });
  expect((await go(runtime)).failure.class).toBe('claim_lost');
  expect(child.requests).toEqual([]);
});
