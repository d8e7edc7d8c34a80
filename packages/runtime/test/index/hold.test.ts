import { describe, expect, test } from 'vitest';
import { pay } from '../runs/fixtures.ts';
import { by, office } from './office.ts';

const HOLD = { ...by, reason: 'Restored from last night.' };
const originOf = (checkpoint) => checkpoint.split('\n')[0];

describe('a hold', () => {
  test('has every action ask, in every process, and lets reads through', async () => {
    const { runtime, open, refund, ledger } = office();
    await refund('before');
    const checkpoint = await runtime.checkpoint();
    await open().hold(HOLD);

    const request = { tool: 'refund', args: { order: '7', amount: 5 }, idempotencyKey: 'new' };
    const { waiting } = await runtime.call(request);
    expect(waiting).toMatchObject([
      { rules: ['store_on_hold'], reason: expect.stringContaining(HOLD.reason) },
    ]);
    expect((await runtime.call({ tool: 'lookup', args: {} })).status).toBe('success');
    await runtime.approve(waiting[0].id, by);
    // The store may have been restored to this very moment, after the call had run.
    await runtime.hold({ ...by, reason: 'Again' });
    await runtime.approve((await runtime.call(request)).waiting[0].id, by);
    expect((await runtime.call(request)).status).toBe('success');
    expect(ledger).toEqual([20, 5]);

    expect(originOf(await runtime.checkpoint())).not.toBe(originOf(checkpoint));
    expect((await runtime.verifyAll({ checkpoint })).ok).toBe(true);
    expect(await runtime.replayPolicy(waiting[0].sessionId)).toEqual([]);
  });

  test('once lifted, lets new work through, but not what was approved or queued before it', async () => {
    const { runtime, refund, ledger } = office([pay(7), 'Done.']);
    const request = { tool: 'refund', args: { order: '7', amount: 250 }, sessionId: 'approved' };
    await runtime.approve((await runtime.call(request)).waiting[0].id, by);
    await runtime.submit({ sessionId: 'queued', text: 'Refund' });
    await runtime.hold(HOLD);
    expect(await runtime.liftHold({ by: 'ops' })).toMatchObject({ by: 'lead', liftedBy: 'ops' });
    expect(await runtime.liftHold({ by: 'ops' })).toBeUndefined();

    const asks = [{ rules: expect.arrayContaining(['store_on_hold']) }];
    expect((await runtime.call(request)).waiting).toMatchObject(asks);
    expect((await runtime.resume('queued')).waiting).toMatchObject(asks);
    expect((await refund('approved', 1)).status).toBe('success');
    expect(ledger).toEqual([1]);
  });
});

test('a turn that is opened by a message from before a hold asks, although the hold is lifted', async () => {
  const { runtime, ledger } = office(['Hello.', pay(50)]);
  await runtime.run({ sessionId: 's', text: 'Hi' });
  await runtime.steer('s', { text: 'Refund' });
  await runtime.hold(HOLD);
  await runtime.liftHold(by);
  await runtime.advance('s');
  expect([await runtime.waiting(), ledger]).toMatchObject([[{ rules: ['store_on_hold'] }], []]);
});

describe('a store that has lost leaves', () => {
  async function restored() {
    const made = office();
    const { runtime, refund, sql } = made;
    await refund('a');
    const backedUp = await runtime.checkpoint();
    sql('CREATE TABLE old_log AS SELECT * FROM log');
    await refund('b');
    const checkpoint = await runtime.checkpoint();
    sql('DELETE FROM log');
    sql('INSERT INTO log SELECT * FROM old_log');
    sql('DELETE FROM log_leaves WHERE position > 0');
    return { ...made, backedUp, checkpoint };
  }

  test('is put on hold by a process that saw it longer', async () => {
    const { runtime, refund } = await restored();
    expect(await runtime.latestHold()).toMatchObject({
      reason: expect.stringContaining('shorter'),
    });
    expect((await refund('c')).status).toBe('waiting');
  });

  test('is put on hold by a checkpoint, even if it has grown as long again, and only once', async () => {
    const { open, refund, backedUp, checkpoint } = await restored();
    const runtime = open();
    for (const sessionId of ['c', 'd']) await refund(sessionId, 1, {}, runtime);
    await runtime.updateIndex();
    expect(await runtime.holdIfLost(backedUp)).toBeUndefined();
    expect(await runtime.holdIfLost(checkpoint)).toMatchObject({
      reason: expect.stringContaining('size 2'),
    });
    await runtime.liftHold(by);
    expect(await runtime.holdIfLost(checkpoint)).toBeUndefined();
  });
});
