import { createRuntime, verifyProof } from '@tollgate/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agent, by, call, send, sequence, tool, world } from './world.ts';

const DAY_MS = 86_400_000;
const START = Date.parse('2030-01-01T00:30Z');

function timed(options) {
  const clock = { time: START };
  const now = () => clock.time;
  const here = world({ now, ...options });
  const expire = () => here.automations.deleteFinished({ before: clock.time });
  const listed = async (page) => (await here.automations.runs('job', page)).map(({ id }) => id);
  return { ...here, records: createRuntime({ journal: here.journal, now }), clock, expire, listed };
}

test("an agent step's calls are listed, logged once and proved under its run, until that expires", async () => {
  const script = [call('send', { text: 'inner' }), { text: 'Done.' }];
  const { run, records, stepSessions, clock, expire, journal } = timed({ script });
  const bytes = Buffer.from('%PDF-1.4\n%%EOF\n');
  const { id, status } = await run(
    sequence(agent('clerk', { tools: { send: 'required' } }), send('outer')),
    { inputs: { scan: { type: 'attachment' } } },
    { attachments: { scan: { bytes } } },
  );
  expect([status, await stepSessions()]).toEqual(['completed', []]);

  const { items } = await records.calls();
  expect(items.map(({ sessionId, tool: name }) => [sessionId, name])).toEqual([
    [id, 'send'],
    [id, 'send'],
  ]);
  await records.updateIndex({ rebuild: true });
  const logged = (await journal.log.leaves(0, 100)).flatMap(
    ({ body }) => JSON.parse(body).callId ?? [],
  );
  expect(logged.sort()).toEqual(items.map((one) => one.id).sort());
  const proofs = await Promise.all(items.map((one) => records.prove(id, one.id)));
  const checkpoint = await records.checkpoint();
  expect(await records.verifyAll({ checkpoint })).toMatchObject({ ok: true, problems: [] });

  clock.time += 2 * DAY_MS;
  expect(await expire()).toBe(1);
  expect((await records.calls()).items).toEqual([]);
  expect(await records.verifyAll({ checkpoint })).toMatchObject({ ok: true, expired: 1 });
  const publicKeys = await records.publicKeys();
  for (const proof of proofs)
    expect(await verifyProof(proof, { publicKeys })).toMatchObject({ ok: true });
});

test('what is open, in doubt or granted never expires', async () => {
  const { automations, run, records, clock, expire, listed } = timed({ script: [call('lossy')] });
  const doubtedStep = await run(agent('clerk', { tools: { lossy: 'available' } }));
  clock.time++;
  const doubted = await run(tool('pay', 'lossy'));
  clock.time++;
  await run(tool('fail', 'broken'));
  await run(send('a'));
  const open = await automations.start('job', by);

  clock.time += 400 * DAY_MS;
  expect([await expire(), await listed()]).toEqual([2, [open.id, doubted.id, doubtedStep.id]]);

  const [request] = await records.waiting(doubted.id);
  await records.settle(request.id, { by: 'lead', outcome: 'happened' });
  clock.time++;
  expect([await expire(), await listed()]).toEqual([1, [open.id, doubtedStep.id]]);
  expect((await automations.run('job', by)).status).toBe('completed');
});

test('the daily limit outlasts the shortest age, and a key outlasts its run', async () => {
  const { automations, run, clock, expire, sent } = timed();
  const keyed = { ...by, idempotencyKey: 'once' };
  const { id } = await run(send('a'), { limits: { maxRunsPerDay: 1 } }, keyed);
  const isFull = { code: 'automation_daily_limit_reached' };

  clock.time += 1000;
  expect(await expire()).toBe(0);
  await expect(automations.start('job', by)).rejects.toMatchObject(isFull);
  clock.time = Date.parse('2030-01-02T23:59Z');
  expect([await expire(), (await automations.run('job', keyed)).id]).toEqual([0, id]);

  clock.time = Date.parse('2030-01-03T00:00Z');
  expect(await expire()).toBe(1);
  clock.time = START;
  await expect(automations.start('job', keyed)).rejects.toMatchObject({
    code: 'invocation_conflict',
  });
  expect(sent).toEqual(['a']);
});

test('a time whose run has expired neither fires again nor counts as missed', async () => {
  const { automations, startProcess, install, clock, listed, sent, warnings } = timed();
  await install(send('a'), { trigger: { cron: '0 9 1,2 * *', timeZone: 'UTC' } });
  const [missed, fired] = ['01', '02'].map((day) => Date.parse(`2030-01-${day}T09:00Z`));
  clock.time = fired;
  await automations.fire('job', missed);
  await automations.resume((await automations.fire('job', fired)).id);

  clock.time += 10 * DAY_MS;
  const rivals = [automations, startProcess()];
  const counts = await Promise.all(rivals.map((one) => one.deleteFinished({ before: clock.time })));
  expect(counts[0] + counts[1]).toBe(2);
  for (const time of [clock.time, fired, missed]) {
    clock.time = time;
    await automations.tick();
    await expect(automations.fire('job', missed)).rejects.toMatchObject({
      code: 'automation_not_due',
    });
  }
  expect([await listed(), sent, warnings]).toEqual([[], ['a'], []]);
});

test('a page goes on from a run that has been deleted meanwhile', async () => {
  const { automations, install, records, clock, listed } = timed();
  await install(send('a'));
  const ids = [];
  for (; ids.length < 4; clock.time += 1000) ids.unshift((await automations.run('job', by)).id);
  expect(await listed({ limit: 2, before: ids[0] })).toEqual([ids[1], ids[2]]);
  await records.deleteSession(ids[1]);
  expect(await listed({ before: ids[1] })).toEqual([ids[2], ids[3]]);
  await expect(listed({ before: 'nonsense' })).rejects.toMatchObject({ path: ['before'] });
});

test('once drained, automations have no timer that would touch the journal', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const { automations, install } = world();
  await install(send('a'));
  expect(vi.getTimerCount()).toBe(1);
  await automations.drain();
  expect(vi.getTimerCount()).toBe(0);
});
