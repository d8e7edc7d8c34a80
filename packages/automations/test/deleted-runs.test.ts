import { createRuntime } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import { by, send, world } from './world.ts';

const DAY_MS = 86_400_000;
const MIDNIGHT = Date.parse('2030-01-02T00:00Z');
const DAILY = { trigger: { cron: '@daily', timeZone: 'UTC' } };
const KEYED = { ...by, idempotencyKey: 'once' };
const SPENT = { code: 'invocation_conflict', message: expect.stringContaining('deleted') };

async function installed(more) {
  const clock = { time: MIDNIGHT - 1000 };
  const now = () => clock.time;
  const here = world({ now });
  const { automations, journal, startProcess } = here;
  await here.install(send('a'), more);
  clock.time = MIDNIGHT;
  async function tick() {
    await automations.tick();
    for await (const id of automations.due()) await automations.advance(id);
  }
  async function erase(sessionId) {
    const { sessionIds } = await createRuntime({ journal, now }).erase({ sessionId });
    expect(sessionIds).toEqual([sessionId]);
  }
  const crashingAfterKey = () =>
    startProcess({
      journal: faultyJournal(journal, ({ kind }) => (kind === 'key' ? 'crash_after' : undefined)),
    });
  return { ...here, clock, tick, erase, crashingAfterKey };
}

test('a time whose run was erased is passed over, and the next one fires', async () => {
  const { automations, clock, tick, erase, sent, warnings } = await installed(DAILY);
  await tick();
  await erase((await automations.runs('job'))[0].id);
  await tick();
  expect([sent, await automations.runs('job'), warnings]).toEqual([['a'], [], []]);
  await expect(automations.fire('job', MIDNIGHT)).rejects.toMatchObject({
    code: 'automation_not_due',
  });
  clock.time += DAY_MS;
  await tick();
  expect(sent).toEqual(['a', 'a']);
});

test('a time that was skipped does not fire once that record is erased', async () => {
  const { automations, tick, erase, sent } = await installed(DAILY);
  const manual = await automations.start('job', by);
  const { id, skipped } = await automations.fire('job', MIDNIGHT);
  expect(skipped).toBe('overlap');
  await automations.cancel(manual.id, by);
  await erase(id);
  await tick();
  expect(sent).toEqual([]);
});

test.each([
  [false, false, 'running'],
  [false, true, 'skipped'],
  [true, false, 'skipped'],
])(
  'a time is decided once, across a crash (overlap before: %s, after: %s)',
  async (before, after, status) => {
    const { automations, crashingAfterKey, erase } = await installed(DAILY);
    const earlier = before && (await automations.start('job', by));
    await expect(crashingAfterKey().fire('job', MIDNIGHT)).rejects.toThrow('crashed');
    if (earlier) await automations.cancel(earlier.id, by);
    if (after) await automations.start('job', by);
    const run = await automations.fire('job', MIDNIGHT);
    expect(run.status).toBe(status);
    await automations.cancel(run.id, by);
    await erase(run.id);
    await expect(automations.fire('job', MIDNIGHT)).rejects.toMatchObject({
      code: 'automation_not_due',
    });
  },
);

test('a key is one run for good, and is refused once that is erased', async () => {
  const { automations, clock, erase, sent } = await installed();
  const { id } = await automations.run('job', KEYED);
  clock.time += 30 * DAY_MS;
  expect((await automations.run('job', KEYED)).id).toBe(id);
  await erase(id);
  await expect(automations.run('job', KEYED)).rejects.toMatchObject(SPENT);
  expect(sent).toEqual(['a']);
  await automations.run('job', { ...by, idempotencyKey: 'another' });
  expect(sent).toEqual(['a', 'a']);
});

test('a run that is erased just as its key has found it is not stored again', async () => {
  const { automations, journal, erase } = await installed();
  const { id } = await automations.run('job', KEYED);
  const { list } = journal;
  vi.spyOn(journal, 'list').mockImplementationOnce(async (query) => {
    const found = await list(query);
    expect(found).toMatchObject([{ sessionId: id }]);
    await erase(id);
    return found;
  });
  await expect(automations.start('job', KEYED)).rejects.toMatchObject(SPENT);
});

test('a key whose start crashed starts a run of the day on which it is given again', async () => {
  const here = await installed({ limits: { maxRunsPerDay: 1 } });
  const { automations, clock } = here;
  await expect(here.crashingAfterKey().start('job', KEYED)).rejects.toThrow('crashed');
  clock.time += 5 * DAY_MS;
  const { id } = await automations.run('job', KEYED);
  await expect(automations.start('job', by)).rejects.toMatchObject({
    code: 'automation_daily_limit_reached',
  });
  await here.erase(id);
  await expect(automations.start('job', KEYED)).rejects.toMatchObject(SPENT);
});

test('a run with no key binds none, and no two stores keep a key alike', async () => {
  const bound = [];
  for (const { automations, journal } of [await installed(), await installed()]) {
    const bindKey = vi.spyOn(journal, 'bindKey');
    await automations.run('job', by);
    expect(bindKey).not.toHaveBeenCalled();
    await automations.run('job', KEYED);
    bound.push(...bindKey.mock.calls.map(([key]) => key));
  }
  expect(new Set(bound).size).toBe(4);
});
