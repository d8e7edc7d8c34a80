import { toolResult } from '@tollgate/runtime';
import { idempotencyKeyOf } from '@tollgate/toolset/internal';
import { faultyJournal } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import {
  agent,
  by,
  call,
  deferred,
  parallel,
  send,
  sequence,
  SKIP,
  statesOf,
  tool,
  toolOf,
  world,
} from './world.ts';

const json = { result: { type: 'json' } };

test('inputs bind to literals, run inputs, attachments and earlier results', async () => {
  const inputs = {
    who: { type: 'string' },
    count: { type: 'number', default: 3 },
    absent: { type: 'json', optional: true },
    notes: { type: 'attachment' },
  };
  const bindings = {
    plain: 'text',
    nothing: { value: null },
    who: { input: 'who' },
    count: { input: 'count' },
    absent: { input: 'absent' },
    notes: { attachment: 'notes' },
    whole: { node: 'a' },
    escaped: { node: 'a', pointer: '/a~1b/1' },
    inherited: { node: 'a', pointer: '/toString', default: 'none' },
    length: { node: 'a', pointer: '/a~1b/length', default: 'none' },
  };
  const view = await world().run(
    sequence(
      tool('a', 'echo', { 'a/b': { value: [1, 0] } }, json),
      tool('b', 'echo', bindings, json),
    ),
    { inputs },
    { inputs: { who: 'team' }, attachments: { notes: { bytes: Buffer.from('Hi') } } },
  );
  expect(view.steps[1].result).toEqual({
    ...{ plain: 'text', nothing: null, who: 'team', count: 3, notes: 'Hi' },
    ...{ whole: { 'a/b': [1, 0] }, escaped: 0, inherited: 'none', length: 'none' },
  });
});

test.each([
  [{}, /^inputs\.who: is required/],
  [{ inputs: { who: 1 } }, /^inputs\.who: must be of the type string/],
  [{ inputs: { who: 'a', woh: 'b' } }, /^inputs\.woh: the automation has no such input/],
  [{ attachments: { who: { bytes: Buffer.from('a') } } }, /must be of the type string/],
  [{ inputs: { who: 'a'.repeat(2 ** 20) } }, /at most 1 MiB/],
  [{ inputs: { who: 2 ** 53 } }, /too many digits/],
])('a run with wrong inputs is refused, and not counted: %#', async (request, message) => {
  const { run, automations } = world();
  await expect(run(send('a'), { inputs: { who: { type: 'string' } } }, request)).rejects.toThrow(
    message,
  );
  expect(await automations.runs('job')).toEqual([]);
});

test('a failure stops the run', async () => {
  const view = await world().run(sequence(tool('a', 'broken'), send('b')));
  expect(view).toMatchObject({
    status: 'failed',
    failure: { code: 'automation_tool_failed', step: 'a' },
  });
  expect(statesOf(view).b).toBe('not_run');
});

test('under skip the run goes on, and a binding to that step needs a default', async () => {
  const { run, sent } = world();
  const view = await run(
    sequence(
      tool('a', 'broken', {}, SKIP),
      tool('b', 'send', { text: { node: 'a', default: 'fallback' } }),
      tool('c', 'send', { text: { node: 'a' } }, SKIP),
    ),
  );
  expect(view.status).toBe('completed');
  expect(statesOf(view).c).toBe('automation_input_unavailable');
  expect(sent).toEqual(['fallback']);
});

test('a group under skip gives up its other steps, and keeps the failure to itself', async () => {
  const { run, sent } = world();
  const group = { ...parallel(tool('a', 'broken'), send('b')), ...SKIP };
  const view = await run(sequence(group, send('c')), { limits: { maxConcurrentNodes: 1 } });
  expect([view.status, sent]).toEqual(['completed', ['c']]);
});

test('a tool that gives no JSON where JSON is declared fails its step', async () => {
  expect((await world().run(send('a', json))).failure.code).toBe('automation_result_invalid');
});

test('an unknown outcome stops the run even under skip, and says what to check', async () => {
  const { run, sent, records } = world();
  const view = await run({ ...sequence(tool('a', 'lossy', { n: 1 }, SKIP), send('b')), ...SKIP });
  expect(view).toMatchObject({
    status: 'failed',
    failure: { code: 'automation_outcome_unknown', step: 'a' },
  });
  const [{ sessionId, id }] = view.steps[0].receipts;
  const idempotencyKey = idempotencyKeyOf(sessionId, id);
  expect(view.steps[0].unknown).toEqual([{ tool: 'lossy', args: { n: 1 }, idempotencyKey }]);
  expect([sent, await records.waiting()]).toMatchObject([[], [{ idempotencyKey }]]);
});

test("an agent's unknown outcome stops it, and its sibling's next action", async () => {
  const thinking = deferred();
  const script = async ({ tools }) => {
    if (tools[0].name === 'lossy') return thinking.promise.then(() => call('lossy'));
    thinking.resolve();
    const [{ id }] = await here.automations.runs('job');
    for await (const view of here.automations.follow(id)) if (view.steps[0].failure) break;
    return call('send', { text: 'late' });
  };
  const here = world({ script });
  const view = await here.run(
    parallel(
      agent('a', { tools: { lossy: 'available' }, ...SKIP }),
      agent('b', { tools: { send: 'available' } }),
    ),
  );
  expect(statesOf(view)).toEqual({ a: 'automation_outcome_unknown', b: 'automation_run_stopped' });
  expect([here.sent, here.model.requests.length]).toEqual([[], 2]);
});

test('an unknown outcome stops the later calls of the same response', async () => {
  const calls = [
    { name: 'lossy', args: {} },
    { name: 'post', args: {} },
  ];
  const posted = [];
  const post = toolOf('post', 'external', () => posted.push(1), {
    footprint: () => ({}),
    concurrency: 'serial',
  });
  const { run } = world({ script: [{ calls }], tools: [post] });
  const view = await run(agent('a', { tools: { lossy: 'available', post: 'available' } }));
  expect([view.failure.code, posted]).toEqual(['automation_outcome_unknown', []]);
});

test('after a crash, an unknown outcome is found before any other step acts', async () => {
  const journals = [];
  const crash = toolOf('crash', 'external', () => journals[0].crash());
  const thinking = ({ messages }, { signal }) =>
    journals.length === 1 && !signal.aborted
      ? vi.waitUntil(() => journals[0].crashed, 30_000).then(() => 'Lost')
      : messages.length === 1
        ? call('send', { text: 'late' })
        : 'Done';
  const { install, startProcess, automations, journal, sent } = world({
    tools: [crash],
    script: thinking,
  });
  await install(
    parallel(agent('a', { tools: { send: 'available' } }), tool('b', 'crash', {}, SKIP)),
  );
  const { id } = await automations.start('job', by);
  journals.push(faultyJournal(journal));
  await expect(startProcess({ journal: journals[0] }).resume(id)).rejects.toThrow(/crashed/);
  journals.push(journal);
  expect((await automations.resume(id)).failure).toMatchObject({
    code: 'automation_outcome_unknown',
    step: 'b',
  });
  expect(sent).toEqual([]);
});

test('taint follows bindings, and only those', async () => {
  const { run, sent } = world({ policy: [{ tool: 'send', when: 'tainted', decision: 'deny' }] });
  const view = await run(
    sequence(
      tool('page', 'web', {}, json),
      tool('copy', 'echo', { text: { node: 'page', pointer: '/page' } }, json),
      send('clean'),
      tool('leak', 'send', { text: { node: 'copy', pointer: '/text' } }, SKIP),
      tool('file', 'send', { text: { attachment: 'file' } }, SKIP),
    ),
    { inputs: { file: { type: 'attachment' } } },
    { attachments: { file: { bytes: Buffer.from('Hi') } } },
  );
  expect(view.steps.map(({ tainted }) => tainted)).toEqual([true, true, false, true, true]);
  expect(sent).toEqual(['clean']);
});

test('a trusted result taints no step, and cleans none', async () => {
  const own = toolOf('own', 'read', () => toolResult('Ours', { trusted: true }));
  const view = await world({ tools: [own] }).run(
    sequence(
      tool('first', 'own'),
      tool('page', 'web'),
      tool('last', 'own', { of: { node: 'page' } }),
    ),
  );
  expect(view.steps.map(({ tainted }) => tainted)).toEqual([false, true, true]);
});

test('a handler is told its step', async () => {
  const who = toolOf('who', 'read', (_, context) => [
    context.nodeId,
    context.generation,
    Object.isFrozen(context),
  ]);
  const view = await world({ tools: [who] }).run(tool('here', 'who', {}, json));
  expect(view.steps[0].result).toEqual(['here', 0, true]);
});

test('a drained run is due, and another process goes on with it and reruns nothing', async () => {
  const pause = toolOf('pause', 'read', () => void here.automations.drain());
  const here = world({ tools: [pause] });
  await expect(here.run(sequence(send('a'), tool('b', 'pause'), send('c')))).rejects.toMatchObject({
    code: 'runtime_draining',
  });
  const due = [];
  for await (const sessionId of here.automations.due()) due.push(sessionId);
  expect(due).toEqual([expect.stringMatching(/^automation:run:job:/)]);
  expect(await here.automations.advance(due[0])).toBe(false);
  expect(await here.startProcess().advance(due[0])).toBe(true);
  expect((await here.startProcess().resume(due[0])).status).toBe('completed');
  expect(here.sent).toEqual(['a', 'c']);
});

test('a run has one holder, and another process can follow and cancel it', async () => {
  const thinking = deferred();
  const here = world({ script: [() => (thinking.resolve(), new Promise(() => undefined))] });
  await here.install(sequence(agent('a', SKIP), send('b')));
  const { id } = await here.automations.start('job', by);
  const running = here.automations.resume(id);
  await thinking.promise;
  const other = here.startProcess();
  expect(await other.advance(id)).toBe(false);
  const seen = new Set();
  for await (const view of other.follow(id)) {
    seen.add(view.steps[0].state);
    if (view.steps[0].modelCalls === 1 && view.steps[0].state === 'running')
      await other.cancel(id, by);
  }
  expect([...seen]).toEqual(['pending', 'running', 'failed']);
  const view = await running;
  expect([view.status, statesOf(view)]).toEqual([
    'cancelled',
    { a: 'automation_run_cancelled', b: 'not_run' },
  ]);
  expect(await here.stepSessions()).toEqual([]);
});

test('a key makes a start idempotent, and runs are listed newest first', async () => {
  let time = Date.parse('2030-01-01T23:59:00Z');
  const { install, automations } = world({ now: () => time });
  await install(send('a'), { inputs: { n: { type: 'number', default: 1 } } });
  const first = await automations.start('job', { ...by, idempotencyKey: 'k' });
  time += 120_000;
  expect(await automations.start('job', { ...by, idempotencyKey: 'k' })).toEqual(first);
  await expect(
    automations.start('job', { ...by, idempotencyKey: 'k', inputs: { n: 2 } }),
  ).rejects.toMatchObject({ code: 'invocation_conflict' });
  const second = await automations.start('job', by);
  expect(await automations.runs('job')).toEqual([second, first]);
  expect(await automations.runs('job', { limit: 1 })).toEqual([second]);
  expect(await automations.runs('job', { before: second.id })).toEqual([first]);
  await expect(automations.show('nope')).rejects.toMatchObject({
    code: 'automation_run_not_found',
  });
});

test('a tool step whose inputs are too large for a call says so', async () => {
  const { run } = world({ tools: [toolOf('big', 'read', () => 'y'.repeat(2e6))] });
  const view = await run(sequence(tool('a', 'big'), tool('b', 'send', { text: { node: 'a' } })));
  expect(view.failure).toMatchObject({
    step: 'b',
    message: expect.stringContaining('1048576 bytes'),
  });
});
