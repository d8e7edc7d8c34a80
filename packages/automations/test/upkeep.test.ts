import { faultyJournal } from '@tollgate/testing';
import { expect, test, vi } from 'vitest';
import { agent, by, definitionOf, send, sequence, statesOf, tool, toolOf, world } from './world.ts';

const REGISTRY = 'automation:def:job';

test('a step reads one record of a registry that has not changed', async () => {
  const { automations, journal, install } = world();
  for (const id of ['x', 'y', 'z']) await automations.publish(definitionOf(send(id)), by);
  await install(sequence(send('a'), send('b')));
  const { id } = await automations.start('job', by);
  await automations.get('job');
  const { length } = (await journal.read(REGISTRY)).records;
  const read = vi.spyOn(journal, 'read');
  expect((await automations.resume(id)).status).toBe('completed');
  const starts = read.mock.calls.filter(([id]) => id === REGISTRY).map(([, after]) => after);
  expect(new Set(starts)).toEqual(new Set([length - 1]));
});

test('a registry that was deleted and made again is not taken for the old one', async () => {
  const { automations, records, install } = world();
  await install(send('a'));
  const { id } = await automations.start('job', by);
  (await automations.get('job')).grant.operations.length = 0;
  expect((await automations.get('job')).grant.operations).toHaveLength(1);
  await records.deleteSession(REGISTRY);
  await install(send('b'));
  expect(statesOf(await automations.resume(id))).toEqual({ a: 'automation_operation_unavailable' });
});

test('the same grant by the same person is stored once', async () => {
  const { automations, records, install } = world();
  await install(send('a'));
  await install(send('a'));
  expect(await records.events(REGISTRY)).toHaveLength(2);
  expect((await automations.grant('job', by)).by.id).toBe('ada');
});

test("an agent's runtime on the same journal does not take up a run", async () => {
  const { automations, records, install } = world();
  await install(send('a'));
  const { id } = await automations.start('job', by);
  expect((await records.sessions({ status: 'due' }))[0].sessionId).toBe(id);
  const due = [];
  for await (const sessionId of records.due()) due.push(sessionId);
  expect(due).toEqual([]);
});

test("a waiting run's PDF outlives a sweep, and not its cancel, wherever that crashes", async () => {
  for (let write = 1; ; write++) {
    const { automations, startProcess, journal, install } = world();
    const put = vi.spyOn(journal.blobs, 'put');
    const inputs = { scan: { type: 'attachment' } };
    await install(agent('a', { inputs: { scan: { attachment: 'scan' } } }), { inputs });
    const attachments = { scan: { bytes: Buffer.from('%PDF-1.7 private') } };
    const { id } = await automations.start('job', { ...by, attachments });
    const stored = () => journal.blobs.get(id, put.mock.calls[0][1]);
    await automations.sweep();
    expect(await stored()).toBeDefined();

    const doomed = faultyJournal(journal, ({ number }) =>
      number === write ? 'crash_before' : undefined,
    );
    await startProcess({ journal: doomed })
      .cancel(id, by)
      .catch(() => undefined);
    if (doomed.crashed) {
      await automations.sweep();
      if ((await automations.show(id)).status === 'running') await automations.cancel(id, by);
    }
    expect(await stored()).toBeUndefined();
    const sessions = await journal.list({ limit: 10 });
    expect(sessions.map(({ sessionId }) => sessionId)).toEqual([REGISTRY, id]);
    if (!doomed.crashed) return expect(write).toBeGreaterThan(3);
  }
});

test.each(['waits', 'runs'])(
  'a run that is steered while it %s still ends, and holds up no schedule',
  async (moment) => {
    const steer = () => here.records.steer(id, { text: 'Do more', ...by });
    const pause = toolOf('pause', 'read', async () => (moment === 'runs' && (await steer()), 'On'));
    const here = world({ tools: [pause] });
    await here.install(sequence(tool('a', 'pause'), send('b')));
    const { id } = await here.automations.start('job', by);
    if (moment === 'waits') await steer();
    expect((await here.automations.resume(id)).status).toBe('completed');
    expect(here.sent).toEqual(['b']);
    expect(await here.journal.list({ status: 'active', limit: 10 })).toEqual([]);
  },
);
