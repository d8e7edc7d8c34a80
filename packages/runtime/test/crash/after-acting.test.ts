import { faultyJournal, scriptedModel } from '@tollgate/testing';
import { beforeEach, expect, test, vi } from 'vitest';
import { memoryJournal } from '../../src/index.ts';
import { call, desk, refund, SESSION, tool } from '../gate/desk.ts';

let warnings;
beforeEach(() => void (warnings = vi.spyOn(process, 'emitWarning').mockReturnValue()));

/** A journal on which `damage(sessionId, stored)` decides what a read gives. */
function damageable() {
  const journal = faultyJournal(memoryJournal());
  const disk = { damage: (_sessionId, stored) => stored };
  const read = async (sessionId, after) =>
    disk.damage(sessionId, await journal.read(sessionId, after));
  return { disk, journal: { ...journal, read } };
}

const edited = (stored) => ({
  ...stored,
  records: stored.records.map((record) => ({ ...record, body: `${record.body} ` })),
});

/** An approved refund, in a branch that has an unknown outcome from its source. */
async function approvedBranch() {
  const { disk, journal } = damageable();
  const execute = () => Promise.reject(Object.assign(new Error('reset'), { code: 'ECONNRESET' }));
  const rig = desk([], {
    journal,
    tools: [tool('mail', 'external', { execute })],
    policy: [{ tool: 'mail', decision: 'allow' }],
    model: scriptedModel([{ calls: [call('mail')] }, 'Unsure', { calls: [refund(250)] }, 'Done']),
  });
  const { turnId } = await rig.run({ sessionId: 'source' });
  const { waiting } = await rig.run({
    lineage: { parentSessionId: 'source', branchOfTurnId: turnId },
  });
  expect(waiting.map(({ kind }) => kind)).toEqual(['approval', 'unknown_outcome']);
  await rig.runtime.approve(waiting[0].id, { by: 'manager' });
  return { ...rig, disk };
}

test('a branch whose source does not verify gives its result, and gives it again', async () => {
  const { disk, open, paid } = await approvedBranch();
  disk.damage = (sessionId, stored) => (sessionId === 'source' ? edited(stored) : stored);
  const runtime = open();
  const result = { status: 'completed', finalOutput: 'Done', waiting: [] };
  expect(await runtime.resume(SESSION)).toMatchObject(result);
  expect(await runtime.resume(SESSION)).toMatchObject(result);
  expect(await runtime.status(SESSION)).toMatchObject(result);
  expect(paid).toEqual([250]);
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining('source'), 'TollgateWarning');
});

test('a branch whose source is gone gives its result', async () => {
  const { runtime, resume, paid } = await approvedBranch();
  const [{ id }] = await runtime.waiting('source');
  await runtime.settle(id, { by: 'ops', outcome: 'happened' });
  await runtime.deleteSession('source');
  expect(await resume()).toMatchObject({ status: 'completed', finalOutput: 'Done' });
  expect(paid).toEqual([250]);
});

test('a run that has acted gives its result when its waiting child cannot be read', async () => {
  const { disk, journal } = damageable();
  const agents = { helper: { model: scriptedModel([{ calls: [refund(250)] }]) } };
  const policy = [
    { decision: 'allow' },
    { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
  ];
  const steps = [[refund(5)], [call('delegate', { agent: 'helper', task: 'Go' })]];
  const { run, paid } = desk(steps, { journal, agents, policy });
  disk.damage = (sessionId, stored) => {
    if (sessionId !== SESSION && stored.records.length > 0) throw new Error('The disk is away.');
    return stored;
  };
  expect(await run()).toMatchObject({ status: 'waiting' });
  expect(paid).toEqual([5]);
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining('away'), 'TollgateWarning');
});

test('a stored ending stands, though the claim cannot then be released', async () => {
  let hasEnded = false;
  const journal = faultyJournal(memoryJournal(), ({ events }) => {
    if (hasEnded) return 'fail';
    hasEnded = events.includes('run_ended');
  });
  const { run } = desk([[refund(5)]], { journal, defaultDecision: 'allow' });
  const attachments = [{ bytes: Buffer.from('%PDF-1.4\n%%EOF\n'), mimeType: 'application/pdf' }];
  expect(await run({ attachments })).toMatchObject({ status: 'completed', finalOutput: 'Done' });
});

test('a run that has acted resolves, though nothing can be stored or given up', async () => {
  const journal = faultyJournal(memoryJournal(), ({ events }) =>
    events.includes('call_finished') ? 'fail' : undefined,
  );
  const abandon = () => Promise.reject(new Error('The disk is away.'));
  const claim = async (...given) => ({ ...(await journal.claim(...given)), abandon });
  const { run, paid } = desk([[refund(5)]], {
    journal: { ...journal, claim },
    defaultDecision: 'allow',
  });
  expect(await run()).toMatchObject({ status: 'failed', failure: { class: 'write_failed' } });
  expect(paid).toEqual([5]);
});
