import { describe, expect, test, vi } from 'vitest';
import { newShop } from './processes.ts';

const sessionId = 'ticket';
const CORRECTION = 'Only $20';

/** Starts a run in another process, and waits until that has stopped where it was told to. */
async function stoppedRun(shop, where, text = 'Refund $50') {
  const child = await shop.start(where);
  const result = child.call('run', { sessionId, text });
  return { ...child, result, ...(await child.stopped) };
}

async function killedRun(shop, pauseAt) {
  const run = await stoppedRun(shop, { pauseAt });
  await run.kill();
  return run;
}

async function expectCompleted({ runtime, model }) {
  expect(await runtime.resume(sessionId)).toMatchObject({ status: 'completed', waiting: [] });
  expect(await runtime.verify(sessionId)).toMatchObject({ ok: true });
  model.assertDone();
}

const rejectionsIn = (events) =>
  events.filter(({ type }) => type === 'call_rejected').map(({ reason }) => reason);

describe('a process that is killed in mid-call', () => {
  test('leaves a payment as an unknown outcome, which no resume repeats', async () => {
    const shop = newShop();
    const { key } = await killedRun(shop, 'after payment');

    const first = await shop.runtime.resume(sessionId);
    expect(first).toMatchObject({
      status: 'waiting',
      waiting: [{ kind: 'unknown_outcome', args: { amount: 50 }, idempotencyKey: key }],
    });
    expect((await shop.runtime.resume(sessionId)).waiting).toEqual(first.waiting);

    await shop.runtime.settle(first.waiting[0].id, { by: 'manager', outcome: 'happened' });
    await expectCompleted(shop);
    expect(shop.paid()).toEqual([50]);
  });

  test('pays under the same key once a person says that it did not happen', async () => {
    const shop = newShop();
    const { key } = await killedRun(shop, 'before payment');
    const { waiting } = await shop.runtime.resume(sessionId);
    expect(shop.paid()).toEqual([]);

    await shop.runtime.settle(waiting[0].id, { by: 'manager', outcome: 'not_happened' });
    await expectCompleted(shop);
    expect(shop.payments()).toEqual([{ amount: 50, key }]);
  });

  test.each([
    ['rerun', 'after payment'],
    ['reconcile', 'after payment'],
    ['reconcile', 'before payment'],
  ])('needs no person if its tool can %s, killed %s', async (recovery, point) => {
    const shop = newShop({ recovery });
    const { key } = await killedRun(shop, point);
    await expectCompleted(shop);
    expect(shop.payments()).toEqual([{ amount: 50, key }]);
  });
});

describe('a correction from another process', () => {
  test('supersedes the call that the model was still writing', async () => {
    const shop = newShop();
    const run = await stoppedRun(shop, { pauseAt: 'model' });
    await shop.runtime.steer(sessionId, { text: CORRECTION });
    await run.call('goOn');

    const { status, events } = await run.result;
    expect(status).toBe('completed');
    expect(rejectionsIn(events)).toEqual(['superseded']);
    expect(shop.paid()).toEqual([20]);
  });

  test('voids an approval, whether it is open or has been granted', async () => {
    const shop = newShop();
    const worker = await shop.start();
    const open = await worker.call('run', { sessionId: 'open', text: 'Refund $250' });
    const granted = await worker.call('run', { sessionId: 'granted', text: 'Refund $250' });
    await worker.call('approve', granted.waiting[0].id, { by: 'manager' });

    for (const { sessionId, waiting } of [open, granted]) {
      await shop.runtime.steer(sessionId, { text: CORRECTION });
      await expect(worker.call('approve', waiting[0].id, { by: 'deputy' })).rejects.toMatchObject({
        code: 'request_conflict',
      });
      const { status, events } = await worker.call('resume', sessionId);
      expect(status).toBe('completed');
      expect(rejectionsIn(events)).toEqual(['superseded']);
    }
    expect(shop.paid()).toEqual([20, 20]);
  });

  test('is delivered once, though its sender and the holder are both killed', async () => {
    const shop = newShop();
    const [run, sender] = await Promise.all([stoppedRun(shop, { pauseAt: 'model' }), shop.start()]);
    const correction = { text: CORRECTION, idempotencyKey: 'first' };
    await sender.call('steer', sessionId, correction);
    await Promise.all([run.kill(), sender.kill()]);

    await expectCompleted(shop);
    expect(shop.paid()).toEqual([20]);
    await shop.runtime.steer(sessionId, correction);
    await expectCompleted(shop);
    const { messages } = shop.model.requests.at(-1);
    expect(messages.filter(({ text }) => text === CORRECTION)).toHaveLength(1);
  });
});

test.each([
  ['aborted', (run) => run.call('abort')],
  ['cancelled', (_run, shop) => shop.runtime.cancel(sessionId)],
])('a run %s in mid-call leaves a true history for the next process', async (ending, stop) => {
  const shop = newShop();
  const run = await stoppedRun(shop, { pauseAt: 'after payment' });
  await stop(run, shop);
  expect(await run.result).toMatchObject({ status: 'failed', failure: { class: ending } });
  await run.kill();

  const next = await shop.runtime.run({ sessionId, text: 'What happened?' });
  expect(next).toMatchObject({ status: 'completed', waiting: [{ kind: 'unknown_outcome' }] });
  expect(shop.model.requests[0].messages).toMatchObject([
    { role: 'user' },
    { role: 'assistant', parts: [{ name: 'refund' }] },
    { role: 'tool', text: expect.stringContaining('may or may not have happened') },
    { role: 'user', text: 'What happened?' },
  ]);

  const again = await shop.runtime.run({ sessionId, text: 'Refund $50 after all' });
  expect(again.waiting.map(({ kind }) => kind)).toEqual(['unknown_outcome', 'approval']);
  expect(shop.paid()).toEqual([50]);
});

test('of processes that race to approve and resume, one is heard and one payment is made', async () => {
  const shop = newShop();
  const racers = await Promise.all([shop.start(), shop.start(), shop.start()]);
  const codeOf = (error) => error.code;

  for (let round = 1; round <= 10; round++) {
    const { sessionId, waiting } = await shop.runtime.run({ text: 'Refund $250' });
    const outcomes = await Promise.all(
      racers.map(async ({ call }, index) => ({
        approval: await call('approve', waiting[0].id, { by: `racer-${index}` }).then(
          () => 'heard',
          codeOf,
        ),
        resume: await call('resume', sessionId).then(({ status }) => status, codeOf),
      })),
    );
    const approvals = outcomes.map(({ approval }) => approval).sort();
    expect(approvals).toEqual(['heard', 'request_conflict', 'request_conflict']);
    const resumes = outcomes.map(({ resume }) => resume).filter((one) => one !== 'session_busy');
    expect(new Set(resumes)).toEqual(new Set(['completed']));
    expect(shop.paid()).toHaveLength(round);
  }
});

describe.concurrent('a holder that is frozen, and wakes after a takeover', () => {
  /** A frozen holder's claim frees only by running out, so there is nothing to do but ask again. */
  const takeOver = ({ runtime }) =>
    vi.waitFor(() => runtime.resume(sessionId), { timeout: 60_000, interval: 100 });

  test('cannot start the payment that its successor has made', async ({ onTestFinished }) => {
    const shop = newShop({ atEnd: onTestFinished });
    const run = await stoppedRun(shop, { freezeAt: 'model' });
    expect(await takeOver(shop)).toMatchObject({ status: 'completed' });

    run.wake();
    expect(await run.result).toMatchObject({ status: 'failed', failure: { class: 'claim_lost' } });
    await expectCompleted(shop);
    expect(shop.paid()).toEqual([50]);
  });

  test('is not taken for dead, so its late payment is the only one', async ({ onTestFinished }) => {
    const shop = newShop({ recovery: 'reconcile', atEnd: onTestFinished });
    const run = await stoppedRun(shop, { freezeAt: 'before payment' });
    expect(await takeOver(shop)).toMatchObject({ waiting: [{ kind: 'unknown_outcome' }] });
    expect(shop.paid()).toEqual([]);

    run.wake();
    expect(await run.result).toMatchObject({ status: 'failed', failure: { class: 'claim_lost' } });
    expect(await shop.runtime.waiting(sessionId)).toMatchObject([
      { evidence: { status: 'success', output: 'Refunded 50.' } },
    ]);
    await expectCompleted(shop);
    expect(shop.paid()).toEqual([50]);
  });
});
