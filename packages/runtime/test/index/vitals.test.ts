import { memoryJournal, PortFailure } from '@tollgate/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, deferred, never, pay, refundAgent, sweep } from '../runs/fixtures.ts';

const MINUTE_MS = 60_000;

function agentAt(script, options = {}) {
  const clock = { now: Date.UTC(2030, 0) };
  const agent = refundAgent(script, { now: () => clock.now, ...options });
  onTestFinished(() => agent.runtime.close());
  async function stuckAfter(minutes) {
    clock.now += minutes * MINUTE_MS;
    return (await agent.runtime.vitals()).stuck.map(({ sessionId, reason }) => [sessionId, reason]);
  }
  return { ...agent, clock, stuckAfter };
}

test('work that nobody takes up is stuck after 5 minutes, and a wait for a person is not', async () => {
  const { runtime, stuckAfter } = agentAt([pay(250), 'Done.']);
  await runtime.run({ text: 'Refund', sessionId: 'asked' });
  await runtime.submit({ text: 'Hello', sessionId: 'left' });
  expect(await stuckAfter(4)).toEqual([]);
  expect(await stuckAfter(1)).toEqual([['left', 'unattended']]);
  await runtime.advance('left');
  expect(await stuckAfter(60)).toEqual([]);
});

test('so is a retry whose time has passed', async () => {
  const { runtime, stuckAfter } = agentAt(() => {
    const failure = { kind: 'unavailable', code: 'provider_error', commit: 'not_committed' };
    throw new PortFailure({ ...failure, message: 'Down.', retryable: true });
  });
  await runtime.submit({ text: 'Hello', sessionId: 'one' });
  await runtime.advance('one');
  expect(await stuckAfter(4)).toEqual([]);
  expect(await stuckAfter(2)).toEqual([['one', 'unattended']]);
});

test.each([
  ['approval', {}, (runtime, id) => runtime.approve(id, { by: 'lead' })],
  ['expiry', { expiresIn: '1h' }, () => undefined],
  ['escalation', { escalate: { after: '1h', role: 'manager' } }, () => undefined],
])("so is a session whose subagent's %s nobody takes up", async (_, timers, answer) => {
  const steps = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(5), 'Over.', 'Done.'];
  const agents = { clerk: { description: 'Pays' } };
  const policy = [
    { tool: '*', decision: 'allow' },
    { tool: 'refund', decision: 'ask', ...timers },
  ];
  const { runtime, stuckAfter } = agentAt(steps, { agents, policy });
  const { waiting } = await runtime.run({ text: 'Go', sessionId: 'top' });
  expect(await stuckAfter(60)).toEqual([]);
  await answer(runtime, waiting[0].id);
  expect(await stuckAfter(4)).toEqual([]);
  expect(await stuckAfter(1)).toEqual([['top', 'unattended']]);
  await sweep(runtime);
  expect(await stuckAfter(60)).toEqual([]);
});

test('a run is silent after 15 minutes in which neither it nor its subagent has recorded', async () => {
  const [first, second] = [deferred(), deferred()];
  const steps = [
    call('delegate', { agent: 'clerk', task: 'Look' }),
    () => (first.resolve(), second.promise.then(() => call('lookup'))),
    never,
  ];
  const agents = { clerk: { description: 'Looks things up' } };
  const { runtime, model, stuckAfter } = agentAt(steps, { agents, defaultDecision: 'allow' });
  void runtime.run({ text: 'Go', sessionId: 'top' });
  await first.promise;
  expect(await stuckAfter(14)).toEqual([]);
  second.resolve();
  await vi.waitFor(() => expect(model.requests).toHaveLength(3));
  expect(await stuckAfter(14)).toEqual([]);
  expect(await stuckAfter(1)).toEqual([['top', 'silent']]);
});

test('an index that cannot catch up gives its backlog, and calls nothing stuck by an old entry', async () => {
  const journal = memoryJournal();
  const { runtime, stuckAfter } = agentAt(['Hello.'], { journal });
  await runtime.submit({ text: 'Hello', sessionId: 'one' });
  await runtime.updateIndex();
  const mended = deferred();
  const write = journal.index.write.bind(journal.index);
  vi.spyOn(journal.index, 'write').mockImplementation((...args) =>
    mended.promise.then(() => write(...args)),
  );
  await runtime.advance('one');
  expect(await stuckAfter(60)).toEqual([]);
  expect((await runtime.vitals()).indexBacklog).toBe(1);
  mended.resolve();
  expect((await runtime.vitals()).indexBacklog).toBe(0);
});

test('a listener hears once of a stuck run and of an old request, and not of a cancel', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { runtime, clock } = agentAt([pay(250), pay(250)]);
  const troubles = [];
  const stop = runtime.onTrouble((trouble) => troubles.push(trouble));
  const { waiting } = await runtime.run({ text: 'Refund' });
  await runtime.cancel((await runtime.run({ text: 'Refund' })).sessionId);
  await runtime.submit({ text: 'Hello', sessionId: 'left' });
  clock.now += 24 * 60 * MINUTE_MS;
  for (let look = 0; look < 2; look++) {
    await vi.advanceTimersByTimeAsync(MINUTE_MS);
    await runtime.vitals();
  }
  expect(troubles).toMatchObject([
    { type: 'run_stuck', sessionId: 'left', reason: 'unattended' },
    { type: 'request_old', requestId: waiting[0].id },
  ]);
  stop();
  expect(vi.getTimerCount()).toBe(0);
});
