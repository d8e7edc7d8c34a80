import { createRuntime } from '@tollgate/runtime';
import { expect, test } from 'vitest';
import { agent, by, call, send, sequence, SKIP, statesOf, tool, toolOf, world } from './world.ts';

const ON_HOLD = { code: 'journal_on_hold' };
const HALTED = {
  code: 'automation_run_on_hold',
  message: expect.stringContaining('put on hold before the run had ended'),
};
const hold = (records) => records.hold({ by: 'operator', reason: 'Restored.' });
const lift = (records) => records.liftHold({ by: 'operator' });

async function dueIn(automations) {
  const ids = [];
  for await (const runId of automations.due()) ids.push(runId);
  return ids;
}

test('on hold nothing starts or advances, and a run from before never acts after the lift', async () => {
  const { automations, install, records, sent } = world();
  await install(sequence(send('a', SKIP), send('b')));
  const request = { ...by, idempotencyKey: 'once' };
  const { id } = await automations.start('job', request);
  await hold(records);

  await expect(automations.start('job', by)).rejects.toMatchObject(ON_HOLD);
  await expect(automations.resume(id)).rejects.toMatchObject(ON_HOLD);
  expect([await dueIn(automations), await automations.advance(id)]).toEqual([[], false]);
  expect(await automations.start('job', request)).toMatchObject({ id, status: 'running' });

  await lift(records);
  expect([await dueIn(automations), await automations.advance(id)]).toEqual([[id], true]);
  const run = await automations.show(id);
  expect([run.status, run.failure, sent]).toMatchObject(['failed', HALTED, []]);
  expect((await automations.run('job', by)).status).toBe('completed');
});

test.each([
  ['a tool step', sequence(tool('first', 'restore'), send('second', SKIP)), [], 'not_run'],
  [
    'an agent step, whatever its model would say of the refusal',
    agent('second', { tools: { restore: 'available', send: 'available' } }),
    [{ calls: [...call('restore').calls, ...call('send', { text: 'a' }).calls] }],
    HALTED.code,
  ],
])('a hold that comes during a run stops %s', async (_, body, script, state) => {
  const restore = toolOf('restore', 'external', async () => (await hold(here.records)).reason);
  const here = world({ tools: [restore], script });
  const run = await here.run(body);
  expect([run.failure, statesOf(run).second, here.sent]).toMatchObject([HALTED, state, []]);
});

test('schedules pause, and no time from before the lift fires', async () => {
  const clock = { time: Date.parse('2030-01-01T00:30Z') };
  const now = () => clock.time;
  const { automations, install, journal, sent, warnings } = world({ now });
  const records = createRuntime({ journal, now });
  await install(send('a'), { trigger: { cron: '@hourly', timeZone: 'UTC' } });
  const at = (time) => Date.parse(`2030-01-01T${time}Z`);
  async function tickAt(time) {
    clock.time = at(time);
    await automations.tick();
    for (const runId of await dueIn(automations)) await automations.advance(runId);
  }

  await hold(records);
  await tickAt('02:00');
  await expect(automations.fire('job', at('02:00'))).rejects.toMatchObject(ON_HOLD);
  expect(await automations.runs('job')).toEqual([]);

  await lift(records);
  await tickAt('02:01');
  expect(await automations.fire('job', at('01:00'))).toMatchObject({ skipped: 'on_hold' });
  await tickAt('03:00');
  const runs = await automations.runs('job');
  const history = runs.map(({ trigger, skipped, status }) => [
    trigger.scheduledAt,
    skipped ?? status,
  ]);
  expect(history.sort()).toEqual([
    [at('01:00'), 'on_hold'],
    [at('02:00'), 'on_hold'],
    [at('03:00'), 'completed'],
  ]);
  expect([sent, warnings]).toEqual([['a'], []]);
});
