import { scriptedModel } from '@tollgate/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { inProcessEngine, memoryJournal } from '../../src/index.ts';
import { call, desk, refund, SESSION, tool, waitingDesk } from '../gate/desk.ts';
import { dyingAt, ofType } from './fixtures.ts';

const LACKING = { refund: { name: 'other' }, policy: [] };
const ALLOWED = [{ decision: 'allow' }];
const by = { by: 'manager' };

/** Resumes where something is lacking, expects that to change nothing, and gives the message. */
async function expectLeft({ open, runtime }, changes = LACKING, code = 'tool_unavailable') {
  const before = await runtime.events(SESSION);
  const { status, failure } = await open(changes).resume(SESSION);
  expect([status, failure?.class]).toEqual(['failed', code]);
  expect(await runtime.events(SESSION)).toEqual(before);
  return failure.message;
}

/** A desk whose process died just before it stored an event of this type. */
async function crashedDesk(type, options = {}) {
  const journal = { ...memoryJournal(), isGone: async () => true };
  const rig = desk([[refund(250)]], { journal, policy: ALLOWED, ...options });
  const dying = rig.open({ journal: dyingAt(journal, ofType(type)) });
  await dying.run({ sessionId: SESSION, text: 'Refund order 7' });
  return rig;
}

describe('a process that lacks a tool', () => {
  test('leaves an approved call due, for one that has it', async () => {
    const rig = await waitingDesk();
    await rig.runtime.approve(rig.id, by);
    expect(await expectLeft(rig)).toMatch(/needs the tool "refund".*cancel the session/);
    await expect(rig.open(LACKING).advance(SESSION)).rejects.toMatchObject({
      code: 'tool_unavailable',
    });
    expect(await rig.runtime.sessions({ status: 'due' })).toHaveLength(1);
    expect([(await rig.resume()).status, rig.paid]).toEqual(['completed', [250]]);
    expect(await rig.receipts()).toMatchObject([{ id: rig.request.callId }]);
  });

  test('leaves a call that an approver has edited', async () => {
    const rig = await waitingDesk();
    await rig.runtime.approve(rig.id, { ...by, args: { order: '7', amount: 20 } });
    await expectLeft(rig);
    await rig.resume();
    expect(rig.paid).toEqual([20]);
  });

  test('leaves a request open, and names it as the one to deny', async () => {
    const rig = await waitingDesk();
    expect(await expectLeft(rig)).toContain(`deny the request ${rig.id}`);
    const lacking = rig.open(LACKING);
    await lacking.deny(rig.id, by);
    expect([(await lacking.resume(SESSION)).status, rig.paid]).toEqual(['completed', []]);
  });

  test('leaves a question, and then its answer', async () => {
    const survey = tool('survey', 'interact', {
      execute: (_, { interaction }) => interaction.ask('Which?'),
    });
    const rig = await waitingDesk({ tools: [survey] }, [[call('survey')]]);
    await expectLeft(rig, { tools: [] });
    await rig.runtime.answer(rig.id, { ...by, value: 'That' });
    await expectLeft(rig, { tools: [] });
    await rig.resume();
    expect(rig.told()).toEqual(['That']);
  });

  test('leaves a call that no gate has seen yet', async () => {
    const rig = desk([]);
    const journal = memoryJournal();
    const flow = {
      async run(context) {
        await context.callModel();
        await context.flush();
        await context.note({ topic: 'last', data: null });
      },
    };
    const model = scriptedModel([{ calls: [refund(5)] }, 'Done']);
    const options = { journal, model, policy: ALLOWED };
    const dying = rig.open({ ...options, flow, journal: dyingAt(journal, ofType('note')) });
    await dying.run({ sessionId: SESSION, text: 'Go' });
    const runtime = rig.open(options);
    await expectLeft({ runtime, open: rig.open }, { ...options, ...LACKING });
    await runtime.resume(SESSION);
    expect(rig.paid).toEqual([5]);
  });

  test.each([
    ['rerun', { recovery: 'rerun' }],
    ['reconcile', { reconcile: async () => ({ outcome: 'happened', result: 'Paid' }) }],
  ])('leaves an interrupted call to one that can %s it', async (_, definition) => {
    const rig = await crashedDesk('call_finished', { refund: definition });
    await expectLeft(rig);
    expect(await rig.resume()).toMatchObject({ status: 'completed', waiting: [] });
  });

  test('can cancel an interrupted call, and settle it', async () => {
    const lacking = (await crashedDesk('call_finished')).open(LACKING);
    await lacking.cancel(SESSION);
    const [{ id, kind }] = await lacking.waiting(SESSION);
    await lacking.settle(id, { ...by, outcome: 'happened' });
    expect([kind, await lacking.waiting(SESSION)]).toEqual(['unknown_outcome', []]);
  });

  test.each([
    ['cancel', 'failed', (runtime) => runtime.cancel(SESSION)],
    ['steer', 'completed', (runtime) => runtime.steer(SESSION, { text: 'Leave it' })],
  ])('goes on after a %s, and pays nothing', async (_, status, end) => {
    const { runtime, open, id, paid } = await waitingDesk();
    await runtime.approve(id, by);
    const lacking = open(LACKING);
    await end(lacking);
    expect(await lacking.advance(SESSION)).toBe(true);
    expect([(await lacking.status(SESSION)).status, paid]).toEqual([status, []]);
  });

  test('leaves a turn that was submitted with it', async () => {
    const rig = desk([[refund(5)]], { policy: ALLOWED });
    await rig.runtime.submit({ sessionId: SESSION, text: 'Refund order 7' });
    await expectLeft(rig);
    await rig.runtime.advance(SESSION);
    expect(rig.paid).toEqual([5]);
  });

  test('still tells the model of a tool that never existed', async () => {
    const rig = desk([[call('made_up')]]);
    await rig.runtime.submit({ sessionId: SESSION, text: 'Go' });
    await rig.runtime.advance(SESSION);
    expect(rig.told()).toEqual([expect.stringContaining('tool_not_found')]);
  });

  test('says so once in its engine, and another engine pays', async () => {
    const { runtime, open, id, paid } = await waitingDesk();
    await runtime.approve(id, by);
    const before = await runtime.events(SESSION);
    const errors = [];
    const onError = ({ code }) => errors.push(code);
    const [first, second] = [1, 2].map(() => inProcessEngine({ sweepIntervalMs: 1, onError }));
    onTestFinished(() => Promise.all([first.close(), second.close()]).then(() => undefined));
    const lacking = open(LACKING);
    const sweeps = vi.spyOn(lacking, 'due');
    await first.work(lacking);
    await expect.poll(() => errors.length > 0 && sweeps.mock.calls.length > 20).toBe(true);
    expect([errors, await runtime.events(SESSION)]).toEqual([['tool_unavailable'], before]);
    await second.work(runtime);
    await expect.poll(() => paid).toEqual([250]);
  });
});

describe('a delegation', () => {
  const delegate = call('delegate', { agent: 'clerk', task: 'Refund order 7' });
  const clerk = () => ({ model: scriptedModel([{ calls: [refund(250)] }, 'Refunded']) });

  test.each([
    ['tool_unavailable', { agents: { clerk: { tools: [] } } }],
    ['agent_not_found', { agents: { other: {} } }],
  ])("is left with %s where its child's approved call cannot run", async (code, changes) => {
    const policy = [{ effect: 'delegate', decision: 'allow' }];
    const rig = await waitingDesk({ agents: { clerk: clerk() }, policy }, [[delegate]]);
    await rig.runtime.approve(rig.id, by);
    await expectLeft(rig, changes, code);
    await rig.runtime.advance(SESSION);
    expect(rig.paid).toEqual([250]);
  });

  test('that is approved is left by a process without its agent', async () => {
    const policy = [{ effect: 'delegate', decision: 'ask' }];
    const rig = await waitingDesk({ agents: { clerk: clerk() }, policy }, [[delegate]]);
    await rig.runtime.approve(rig.id, by);
    await expectLeft(rig, { agents: { other: {} } }, 'agent_not_found');
    expect((await rig.resume()).waiting).toMatchObject([{ agent: 'clerk', tool: 'refund' }]);
  });
});
