import { Client, Connection } from '@temporalio/client';
import { temporalEngine } from '@tollgate/adapter-temporal';
import { TollgateError } from '@tollgate/types';
import getPort from 'get-port';
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { newName } from './journals.ts';

const address = inject('temporal');
const taskQueue = newName();
const connection = Connection.lazy({ address });
const client = new Client({ connection });

/** What `advance` does for each session, by the number of its call. */
const scripts = new Map();
const calls = new Map();
const due = new Set();
const errors = [];
let ticks = 0;

const server = temporalEngine({ address, taskQueue });
const worker = temporalEngine({
  address,
  taskQueue,
  sweepIntervalMs: 1000,
  onError(error, sessionId) {
    errors.push([error.message, sessionId]);
    throw error;
  },
});

/** The codes with which an engine fails to wake and to work, and then to wake once it is closed. */
async function failuresOf(options) {
  const engine = temporalEngine(options);
  const codeOf = (call) => call.catch(({ code }) => code);
  const advancer = { advance: async () => true, due: () => [] };
  const codes = await Promise.all([engine.wake('one'), engine.work(advancer)].map(codeOf));
  await engine.close();
  return [...codes, await codeOf(engine.wake('one'))];
}

// These only wait, for up to 20 s, and so do that beside the other tests.
const wrongTargets = Promise.all([
  failuresOf({ address: `127.0.0.1:${await getPort({ host: '127.0.0.1' })}` }),
  failuresOf({ address, namespace: 'absent' }),
]);

beforeAll(() =>
  worker.work({
    async advance(sessionId) {
      calls.set(sessionId, (calls.get(sessionId) ?? 0) + 1);
      due.delete(sessionId);
      let isAtRest = false;
      try {
        return (isAtRest = (await scripts.get(sessionId)?.(calls.get(sessionId))) ?? true);
      } finally {
        if (!isAtRest) due.add(sessionId);
      }
    },
    async *due() {
      yield* [...due];
    },
    tick: async () => void ticks++,
  }),
);

afterAll(async () => {
  await Promise.all([server.close(), worker.close()]);
  for (const name of ['sweep', 'tick'])
    await client.schedule.getHandle(`${taskQueue}/${name}`).delete();
  await connection.close();
});

const workflows = async (condition) => {
  const found = [];
  const query = `TaskQueue = '${taskQueue}' AND ${condition}`;
  for await (const { workflowId } of client.workflow.list({ query }))
    found.push(client.workflow.getHandle(workflowId));
  return found;
};
const running = () => workflows("WorkflowType = 'run' AND ExecutionStatus = 'Running'");
const allEnded = () => expect.poll(running).toEqual([]);
const activities = async () =>
  (await Promise.all((await running()).map((one) => one.describe()))).flatMap(
    ({ raw }) => raw.pendingActivities,
  );

/** As a server does: it stores the work, and then wakes a worker. */
function submit(sessionId) {
  due.add(sessionId);
  return server.wake(sessionId);
}

/** Holds a session's first run until the result is called. */
function hold(sessionId) {
  let release;
  const held = new Promise((resolve) => (release = () => resolve(true)));
  scripts.set(sessionId, () => held);
  onTestFinished(release);
  return release;
}

test('a wake has a worker advance the session once, and leaves no workflow running', async () => {
  for (const times of [1, 2]) {
    await submit('é/😀 1');
    await expect.poll(() => calls.get('é/😀 1')).toBe(times);
    await allEnded();
    expect(calls.get('é/😀 1')).toBe(times);
  }
});

test('wakes during a run lead to one more, and heartbeats keep a long run on its worker', async () => {
  const release = hold('long');
  await submit('long');
  await expect.poll(() => calls.get('long')).toBe(1);
  await Promise.all(Array.from({ length: 20 }, () => submit('long')));
  const hasBeatenLong = ({ attempt, lastHeartbeatTime, lastStartedTime }) =>
    attempt === 1 && Number(lastHeartbeatTime?.seconds) - Number(lastStartedTime?.seconds) > 5;
  await expect
    .poll(async () => (await activities()).some(hasBeatenLong), { interval: 500 })
    .toBe(true);
  expect(calls.get('long')).toBe(1);
  release();
  await allEnded();
  expect(calls.get('long')).toBe(2);
});

test('sessions that are woken together run side by side', async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `together ${index}`);
  const releases = ids.map(hold);
  await Promise.all(ids.map(submit));
  await expect.poll(() => ids.map((id) => calls.get(id))).toEqual(ids.map(() => 1));
  for (const release of releases) release();
  await allEnded();
});

test('a session that is not at rest is tried again', async () => {
  scripts.set('busy', (call) => call === 3);
  await submit('busy');
  await expect.poll(() => calls.get('busy')).toBe(3);
  await allEnded();
  expect(calls.get('busy')).toBe(3);
});

test('a session that fails is offered again, soon at first, and Temporal learns only the code', async () => {
  const times = [];
  scripts.set('broken', () => {
    if (times.push(performance.now()) === 3) return true;
    throw new TollgateError('tool_unavailable', 'private words');
  });
  await submit('broken');
  let failure;
  await expect
    .poll(async () => (failure = (await activities()).find((one) => one.lastFailure)?.lastFailure))
    .toMatchObject({ message: 'tool_unavailable' });
  expect(JSON.stringify(failure)).not.toMatch(/private words|broken/);
  expect(errors).toContainEqual(['private words', 'broken']);

  await submit('behind it');
  await expect.poll(() => [calls.get('behind it'), calls.get('broken')]).toEqual([1, 3]);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  expect(times[2] - times[1]).toBeGreaterThanOrEqual(2000);
});

test('a workflow that the last release started runs its session, and ends', async () => {
  due.add('older');
  const workflow = await client.workflow.signalWithStart('session', {
    workflowId: `${taskQueue}/session/older`,
    taskQueue,
    args: ['older'],
    signal: 'wake',
  });
  await workflow.result();
  await expect.poll(() => calls.get('older')).toBe(1);
});

test('schedules find a session whose wake was never sent, and tick each minute', async () => {
  due.add('forgotten');
  await expect.poll(() => calls.get('forgotten')).toBe(1);
  await expect.poll(() => ticks).toBeGreaterThan(0);
  const { spec } = await client.schedule.getHandle(`${taskQueue}/tick`).describe();
  expect(spec.intervals).toEqual([{ every: 60_000, offset: 1000 }]);
});

test('a wrong address or namespace has its own code', async () => {
  const codes = ['engine_unavailable', 'engine_namespace_not_found'];
  expect(await wrongTargets).toEqual(codes.map((code) => [code, code, 'engine_closed']));
});
