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

beforeAll(() =>
  worker.work({
    async advance(sessionId) {
      calls.set(sessionId, (calls.get(sessionId) ?? 0) + 1);
      due.delete(sessionId);
      return scripts.get(sessionId)?.(calls.get(sessionId)) ?? true;
    },
    async *due() {
      yield* due;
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

const workflowOf = (sessionId) => client.workflow.getHandle(`${taskQueue}/session/${sessionId}`);
const activityOf = async (sessionId) =>
  (await workflowOf(sessionId).describe()).raw.pendingActivities[0];

/** Holds a session's first run until the result is called. */
function hold(sessionId) {
  let release;
  const held = new Promise((resolve) => (release = () => resolve(true)));
  scripts.set(sessionId, () => held);
  onTestFinished(release);
  return release;
}

test('a wake has a worker advance the session once, and leaves no workflow running', async () => {
  await server.wake('é/😀 1');
  await workflowOf('é/😀 1').result();
  expect(calls.get('é/😀 1')).toBe(1);
  await server.wake('é/😀 1');
  await workflowOf('é/😀 1').result();
  expect(calls.get('é/😀 1')).toBe(2);
});

test('wakes during a run lead to one more, and heartbeats keep a long run on its worker', async () => {
  const release = hold('long');
  await server.wake('long');
  await expect.poll(() => calls.get('long')).toBe(1);
  await Promise.all([server.wake('long'), server.wake('long')]);
  const beatingSeconds = async () => {
    const { lastHeartbeatTime, lastStartedTime } = await activityOf('long');
    return Number(lastHeartbeatTime?.seconds ?? 0) - Number(lastStartedTime.seconds);
  };
  await expect.poll(beatingSeconds, { interval: 500 }).toBeGreaterThan(5);
  expect(calls.get('long')).toBe(1);
  release();
  await workflowOf('long').result();
  expect(calls.get('long')).toBe(2);
});

test('a session that is not at rest is tried again, within one activity', async () => {
  scripts.set('busy', (call) => call === 3);
  await server.wake('busy');
  await workflowOf('busy').result();
  expect(calls.get('busy')).toBe(3);
  const { events } = await workflowOf('busy').fetchHistory();
  expect(events.filter((event) => event.activityTaskScheduledEventAttributes)).toHaveLength(1);
});

test('a flood of wakes during one run leaves the history bounded, and loses none', async () => {
  const release = hold('flooded');
  await server.wake('flooded');
  await expect.poll(() => calls.get('flooded')).toBe(1);
  for (let wakes = 0; wakes < 250; wakes++) await server.wake('flooded');
  const continuedFrom = async () =>
    (await workflowOf('flooded').fetchHistory()).events[0].workflowExecutionStartedEventAttributes
      .continuedExecutionRunId;
  await expect.poll(continuedFrom).toBeTruthy();
  release();
  await workflowOf('flooded').result();
  expect(calls.get('flooded')).toBeGreaterThan(1);
  expect((await workflowOf('flooded').describe()).historyLength).toBeLessThanOrEqual(210);
});

test('Temporal learns the code of an error, and only the worker its message', async () => {
  scripts.set('broken', () => {
    throw new TollgateError('journal_invalid', 'private words');
  });
  await server.wake('broken');
  const failure = async () => (await activityOf('broken'))?.lastFailure;
  await expect.poll(failure).toMatchObject({ message: 'journal_invalid' });
  expect(JSON.stringify(await failure())).not.toContain('private words');
  expect(errors).toContainEqual(['private words', 'broken']);
  await workflowOf('broken').terminate();
});

test('a session that a worker lacks a tool for is offered again, soon at first', async () => {
  scripts.set('unequipped', () => {
    throw new TollgateError('tool_unavailable', 'It lacks the tool.');
  });
  await server.wake('unequipped');
  const restSeconds = async () =>
    Number((await activityOf('unequipped'))?.currentRetryInterval?.seconds ?? 0);
  await expect.poll(restSeconds, { interval: 200 }).toBeGreaterThan(1);
  expect(await restSeconds()).toBeLessThan(30);
  scripts.delete('unequipped');
  await workflowOf('unequipped').result();
});

test('schedules find a session whose wake was never sent, and tick each minute', async () => {
  due.add('forgotten');
  await expect.poll(() => calls.get('forgotten')).toBe(1);
  await expect.poll(() => ticks).toBeGreaterThan(0);
  const { spec } = await client.schedule.getHandle(`${taskQueue}/tick`).describe();
  expect(spec.intervals).toEqual([{ every: 60_000, offset: 1000 }]);
});

test('a wrong address or namespace has its own code', async () => {
  const wrong = {
    engine_unavailable: { address: `127.0.0.1:${await getPort({ host: '127.0.0.1' })}` },
    engine_namespace_not_found: { address, namespace: 'absent' },
  };
  const advancer = { advance: async () => true, due: () => [] };
  await Promise.all(
    Object.entries(wrong).map(async ([code, options]) => {
      const engine = temporalEngine(options);
      await Promise.all([
        expect(engine.wake('one')).rejects.toMatchObject({ code }),
        expect(engine.work(advancer)).rejects.toMatchObject({ code }),
      ]);
      await engine.close();
      await expect(engine.wake('one')).rejects.toMatchObject({ code: 'engine_closed' });
    }),
  );
});
