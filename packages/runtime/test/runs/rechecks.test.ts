import { memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, deferred, dueIn, dyingAt, lastLines, never, ofType, pay } from './fixtures.ts';
import { refundAgent, sweep } from './fixtures.ts';

const HAPPENED = { outcome: 'happened', result: 'rolled out' };
const GO = { sessionId: 's', text: 'Go' };
const DIRECT = { sessionId: 's', tool: 'refund', args: { order: '7', amount: 20 } };

/** An action that notes its id and outlasts its timeout. The service says `service.says` of it. */
function slowAgent(script, says, options = {}) {
  const clock = { time: 1_000_000 };
  const service = { says: { outcome: says }, askedAt: [] };
  const tool = {
    timeoutMs: 200,
    after: ({ observations }) => observations.record({ rollout: 'r-7' }).then(never),
    reconcile: () => (service.askedAt.push(clock.time - 1_000_000), service.says),
    ...options.tool,
  };
  const rig = refundAgent(script, { now: () => clock.time, ...options, tool });
  async function pass(ms, runtime = rig.runtime) {
    clock.time += ms;
    await sweep(runtime);
  }
  return { ...rig, clock, service, pass };
}

test('an action that is still running is waited for, and asked about with backoff', async () => {
  const { runtime, model, service, ledger, pass } = slowAgent([pay(20), 'Done.'], 'running');
  const { status, waiting } = await runtime.run(GO);
  expect([status, waiting]).toMatchObject([
    'waiting',
    [{ isRunning: true, observations: [{ rollout: 'r-7' }], checkAt: 1_010_000 }],
  ]);
  for (let second = 0; second < 69; second++) await pass(1000);
  service.says = HAPPENED;
  await pass(1000);

  expect(service.askedAt).toEqual([0, 10_000, 30_000, 70_000]);
  expect([ledger, lastLines(model).at(-1)]).toEqual([[20], 'tool: rolled out']);
  expect(await runtime.status('s')).toMatchObject({ finalOutput: 'Done.', waiting: [] });
  expect((await runtime.events('s')).filter(ofType('run_started'))).toHaveLength(2);
});

test('one that the tool knows of at its timeout needs nobody', async () => {
  const { runtime, service } = slowAgent([pay(20), 'Done.']);
  service.says = HAPPENED;
  const { finalOutput, events } = await runtime.run(GO);
  expect([finalOutput, events.some(ofType('request_opened'))]).toEqual(['Done.', false]);
});

test('one that has ended as unknown is settled later, and the model and the log hear of it', async () => {
  const { runtime, model, service, pass } = slowAgent([pay(20), 'Unsure.', 'Good.'], 'unknown');
  expect((await runtime.run(GO)).finalOutput).toBe('Unsure.');
  expect((await runtime.calls({ status: 'unknown' })).items).toHaveLength(1);
  service.says = HAPPENED;
  await pass(5000);

  expect(await runtime.waiting()).toEqual([]);
  const [{ id, outcome }] = (await runtime.calls({ status: 'success' })).items;
  expect(outcome.summary).toBe('rolled out');
  expect(JSON.stringify(await runtime.prove('s', id))).toContain('settlement');
  await runtime.run({ sessionId: 's', text: 'Well?' });
  expect(lastLines(model).at(-1)).toMatch(
    /The tool checked .*: it happened. Its result: rolled out/,
  );
});

test('after a crash, it is asked until it knows', async () => {
  const journal = memoryJournal();
  const dying = dyingAt(journal, ofType('call_observed'), { stored: true });
  const crashed = slowAgent([pay(20)], 'unknown', { journal: dying });
  await crashed.runtime.run(GO);
  const { runtime, service, pass, ledger } = slowAgent(['Done.'], 'unknown', { journal });
  await pass(0);
  expect(await runtime.waiting()).toMatchObject([{ observations: [{ rollout: 'r-7' }] }]);
  service.says = HAPPENED;
  await pass(5000);
  expect([(await runtime.status('s')).finalOutput, ledger]).toEqual(['Done.', []]);
});

test('"not happened" does not count while its handler is still running here', async () => {
  const { runtime, pass, ledger } = slowAgent([], 'not_happened');
  await runtime.call(DIRECT);
  const later = performance.now() + 3_600_000;
  const spy = vi.spyOn(performance, 'now');
  onTestFinished(() => spy.mockRestore());
  await pass(5000);
  spy.mockReturnValue(later);
  await pass(3_600_000);
  expect([ledger, await runtime.waiting()]).toMatchObject([[20], [{ kind: 'unknown_outcome' }]]);
});

test('"still running" does not disprove a failure that an identical call retries', async () => {
  const tool = { after: () => Promise.reject(new Error('Broken')) };
  const { runtime, ledger } = slowAgent([pay(20), pay(20)], 'running', { tool });
  expect((await runtime.run(GO)).waiting).toMatchObject([{ kind: 'approval', repeats: 1 }]);
  expect(ledger).toEqual([20]);
});

test('a direct call that is made again asks too, and adds nothing to the journal', async () => {
  const { runtime, service } = slowAgent([], 'running');
  expect((await runtime.call(DIRECT)).message).toContain('still running');
  const { length } = await runtime.events('s');
  await runtime.call(DIRECT);
  expect(await runtime.events('s')).toHaveLength(length);
  service.says = HAPPENED;
  expect(await runtime.call(DIRECT)).toMatchObject({ status: 'success', output: 'rolled out' });
});

test('the asking ends after a day, and a person can still settle it', async () => {
  const { runtime, service, pass, clock } = slowAgent([], 'unknown');
  await runtime.call(DIRECT);
  for (let quarter = 0; quarter < 100; quarter++) await pass(900_000);
  expect(service.askedAt.at(-1)).toBe(86_400_000);
  const [{ id, checkAt }] = await runtime.waiting();
  clock.time += 86_400_000;
  expect([checkAt, await dueIn(runtime)]).toEqual([undefined, []]);
  await runtime.settle(id, { by: 'lead', outcome: 'happened' });
  expect((await runtime.call(DIRECT)).status).toBe('success');
});

test("a subagent's action is asked about, and its parent then goes on", async () => {
  const agents = { clerk: { model: scriptedModel([pay(20), 'Paid.']) } };
  const script = [call('delegate', { agent: 'clerk', task: 'Refund' }), 'Done.'];
  const options = { agents, policy: [{ decision: 'allow' }] };
  const { runtime, service, pass } = slowAgent(script, 'running', options);
  await runtime.run(GO);
  service.says = HAPPENED;
  await pass(10_000);
  expect((await runtime.status('s')).finalOutput).toBe('Done.');
});

test('a tool that is gone holds up no other work of the session', async () => {
  const { runtime, journal, clock, pass } = slowAgent([], 'unknown');
  await runtime.call(DIRECT);
  const bare = refundAgent(['Hello.'], { journal, tools: [], policy: [], now: () => clock.time });
  await bare.runtime.submit(GO);
  await pass(5000, bare.runtime);
  const { finalOutput, waiting } = await bare.runtime.status('s');
  expect([finalOutput, waiting[0].checkAt]).toEqual(['Hello.', clock.time + 10_000]);
});

test('the session is free while a slow tool is asked, and a person can get there first', async () => {
  const [asked, answer] = [deferred(), deferred()];
  const { runtime, service, pass } = slowAgent([pay(20), 'Unsure.', 'Hello.'], 'unknown');
  const [{ id }] = (await runtime.run(GO)).waiting;
  service.says = { then: (resolve) => (asked.resolve(), answer.promise.then(resolve)) };
  const passing = pass(5000);
  await asked.promise;
  await runtime.settle(id, { by: 'lead', outcome: 'not_happened' });
  expect((await runtime.run({ sessionId: 's', text: 'Hi' })).finalOutput).toBe('Hello.');
  answer.resolve(HAPPENED);
  await passing;
  expect((await runtime.events('s')).some(ofType('call_reconciled'))).toBe(false);
});

test('"still running" is forgotten once it is settled, so a lost rerun is not made again', async () => {
  const { runtime, journal, ledger } = slowAgent([pay(20)], 'running');
  const [{ id }] = (await runtime.run(GO)).waiting;
  await runtime.settle(id, { by: 'lead', outcome: 'not_happened' });
  const later = slowAgent(['Unsure.'], 'running', {
    journal,
    ledger,
    tool: { reconcile: undefined },
  });
  expect([(await later.runtime.resume('s')).finalOutput, ledger]).toEqual(['Unsure.', [20, 20]]);
});

test('an engine never starts a call again that its maker has aborted', async () => {
  const [journal, stop] = [memoryJournal(), new AbortController()];
  const first = slowAgent([], 'unknown', {
    journal,
    tool: { after: () => (stop.abort(), never()) },
  });
  await first.runtime.call({ ...DIRECT, abortSignal: stop.signal });
  const afterItsEnd = { ...journal, isGone: async () => true };
  const { runtime, ledger, pass } = slowAgent([], 'not_happened', { journal: afterItsEnd });
  await pass(5000);
  expect(ledger).toEqual([]);
  expect(await runtime.call(DIRECT)).toMatchObject({ status: 'failure', code: 'not_happened' });
});
