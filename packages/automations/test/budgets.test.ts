import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { toolResult } from '@tollgate/toolset';
import { faultyJournal } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import {
  agent,
  by,
  call,
  parallel,
  portFailure,
  send,
  sequence,
  SKIP,
  statesOf,
  tool,
  toolOf,
  world,
} from './world.ts';

/** Work that waits until `wanted` are at it together, and notes the most that ever were. */
function crowd(wanted) {
  const seen = { now: 0, most: 0 };
  async function join() {
    seen.most = Math.max(seen.most, ++seen.now);
    await vi.waitUntil(() => seen.most >= wanted, { timeout: 30_000, interval: 1 });
    for (let turn = 0; turn < 100; turn++) await nextLoopTurn();
    seen.now--;
    return 'Done';
  }
  return { seen, join };
}

test('two nodes run at once, and no more', async () => {
  const { seen, join } = crowd(2);
  const branches = ['a', 'b', 'c', 'd'].map((id) => tool(id, 'work'));
  const view = await world({ tools: [toolOf('work', 'read', join)] }).run(parallel(...branches));
  expect([view.status, seen.most]).toEqual(['completed', 2]);
});

test('the steps of all runs share a limit on concurrent model calls', async () => {
  const { seen, join } = crowd(3);
  const { install, automations } = world({ script: join, maxConcurrentModelCalls: 3 });
  await install(parallel(agent('a'), agent('b')));
  const views = await Promise.all([1, 2, 3].map(() => automations.run('job', by)));
  expect(views.map(({ status }) => status)).toEqual(['completed', 'completed', 'completed']);
  expect(seen.most).toBe(3);
});

test('a run has 24 model calls across its steps, and failed ones count', async () => {
  const script = ({ tools }) => (tools.length === 0 ? portFailure('provider_error') : call('echo'));
  const { run, model } = world({ script });
  const looping = (id) => agent(id, { tools: { echo: 'available' } });
  const view = await run(sequence(agent('a', SKIP), parallel(looping('b'), looping('c'))));
  expect(view.failure.code).toBe('automation_model_call_limit_reached');
  expect([model.requests.length, view.spent.modelCalls]).toEqual([24, 24]);
});

test('a model call that a crash cut off still counts', async () => {
  const here = world({ script: [() => doomed.crash().then(() => 'Lost')] });
  const doomed = faultyJournal(here.journal);
  await here.install(agent('a'), { limits: { maxModelCalls: 1 } });
  const { id } = await here.automations.start('job', by);
  await expect(here.startProcess({ journal: doomed }).resume(id)).rejects.toThrow(/crashed/);
  expect((await here.automations.resume(id)).failure.code).toBe(
    'automation_model_call_limit_reached',
  );
});

test('a run has 64 tool calls across its steps', async () => {
  let texts = 0;
  const another = () => ({ name: 'send', args: { text: String(++texts) } });
  const { run, sent } = world({ script: () => ({ calls: Array.from({ length: 21 }, another) }) });
  const view = await run(
    sequence(agent('a', { tools: { send: 'available' }, ...SKIP }), send('b'), send('c')),
  );
  const LIMIT = 'automation_tool_call_limit_reached';
  expect(statesOf(view)).toEqual({ a: LIMIT, b: 'succeeded', c: LIMIT });
  expect(sent).toHaveLength(64);
});

test('a run that has worked for too long is stopped, even under skip', async () => {
  let time = Date.now();
  const slow = toolOf('slow', 'read', () => void (time += 30 * 60_000 - 50));
  const { install, automations, startProcess, sent } = world({
    now: () => time,
    tools: [slow, toolOf('pause', 'read', () => void automations.drain())],
    script: () => new Promise(() => undefined),
  });
  await install(sequence(tool('a', 'slow'), tool('b', 'pause'), agent('c', SKIP), send('d')));
  const { id } = await automations.start('job', by);
  expect(await automations.advance(id)).toBe(false);
  const view = await startProcess().resume(id);
  expect([view.failure.code, sent]).toEqual(['automation_run_duration_exceeded', []]);
  expect(statesOf(view).c).toMatch(/^(automation_run_duration_exceeded|not_run)$/);
});

test('a run that is taken up after its deadline does nothing', async () => {
  let time = Date.now();
  const { install, automations, sent } = world({ now: () => time });
  await install(send('a', SKIP));
  const { id } = await automations.start('job', by);
  time += 24 * 60 * 60_000;
  expect((await automations.resume(id)).failure.code).toBe('automation_run_deadline_elapsed');
  expect(sent).toEqual([]);
});

test('artifacts and results count against the bytes that a run may store', async () => {
  const limits = { maxArtifactBytes: 1000 };
  const big = toolOf('big', 'read', () => toolResult('Made', { artifacts: ['x'.repeat(1000)] }));
  const { run, sent } = world({ tools: [big], script: ['x'.repeat(1000)] });
  for (const first of [tool('a', 'big', {}, SKIP), agent('a')]) {
    const view = await run(sequence(first, send('b')), { limits });
    expect(view.failure.code).toBe('automation_artifact_budget_exhausted');
    expect(view.steps[0].result).toBeUndefined();
  }
  expect(sent).toEqual([]);
});

test("the runtime's own limits bound each agent step", async () => {
  const { run } = world({ script: () => call('echo'), limits: { maxTokens: 10 } });
  const view = await run(agent('a', { tools: { echo: 'available' } }));
  expect(view.failure.code).toBe('automation_budget_exhausted');
});

test('an automation has 24 runs a day, however many processes start them', async () => {
  let time = Date.parse('2030-01-01T12:00:00Z');
  const { install, startProcess, automations } = world({ now: () => time });
  await install(send('a'));
  for (let count = 0; count < 22; count++) await automations.start('job', by);
  const racing = await Promise.allSettled([1, 2, 3, 4].map(() => startProcess().start('job', by)));
  expect(racing.flatMap(({ reason }) => reason?.code ?? [])).toEqual([
    'automation_daily_limit_reached',
    'automation_daily_limit_reached',
  ]);
  time = Date.parse('2030-01-02T00:00:00Z');
  expect((await automations.start('job', by)).status).toBe('running');
});
