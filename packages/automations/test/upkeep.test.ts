import { createRuntime } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import { createAutomations } from '../src/index.ts';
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
  expect((await automations.grant('job', by)).by.id).toBe('lead');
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

describe('what this version cannot read', () => {
  const FOREIGN_RUN = 'automation:run:job:20200101T000000000Z-000000000000';

  async function withForeignRun(text) {
    const here = world();
    await here.install(send('a'));
    const origin = { kind: 'automation' };
    await createRuntime({ journal: here.journal, model: here.model, origin }).submit({
      sessionId: FOREIGN_RUN,
      text,
    });
    return here;
  }

  test('a run of a newer format is refused by name, and nothing of it starts', async () => {
    const { automations, records } = await withForeignRun('automation.v2\n{}');
    const before = await records.events(FOREIGN_RUN);
    await expect(automations.resume(FOREIGN_RUN)).rejects.toMatchObject({
      code: 'journal_format_unsupported',
      message: expect.stringContaining('automation.v2'),
    });
    expect(await records.events(FOREIGN_RUN)).toEqual(before);
  });

  test("a session that only has a run's name is no run", async () => {
    const { automations } = await withForeignRun('Hello');
    await expect(automations.show(FOREIGN_RUN)).rejects.toMatchObject({
      code: 'automation_run_not_found',
    });
    expect(await automations.runs('job')).toEqual([]);
  });

  test('is reported, and hides no other run or automation', async () => {
    const { automations, records, warnings } = await withForeignRun('automation.v2\n{}');
    await records.note('automation:def:future', () => ({ topic: 'automation.v2', data: {} }));
    const { id } = await automations.start('job', by);
    expect(await automations.runs('job')).toMatchObject([{ id }]);
    expect(await automations.list()).toMatchObject([{ name: 'job' }]);
    expect(warnings).toEqual([FOREIGN_RUN, 'def:future'].map((id) => expect.stringContaining(id)));
  });

  test("does not keep a sweep from other runs' attachments", async () => {
    const { automations, records, journal } = await withForeignRun('automation.v2\n{}');
    const neverStored = FOREIGN_RUN.replace('2020', '2021');
    for (const runId of [FOREIGN_RUN, neverStored]) {
      const upload = { topic: 'automation.v1', data: { kind: 'upload' } };
      await records.note(runId.replace(':run:', ':upload:'), () => upload);
      await journal.blobs.put(runId, 'scan', Buffer.from('%PDF'));
    }
    await automations.sweep();
    expect(await journal.blobs.get(FOREIGN_RUN, 'scan')).toBeDefined();
    expect(await journal.blobs.get(neverStored, 'scan')).toBeUndefined();
  });
});

test('automations with no journal are refused', () => {
  expect(() => createAutomations({})).toThrow(/^journal: .*sqliteJournal.*memoryJournal/);
});
