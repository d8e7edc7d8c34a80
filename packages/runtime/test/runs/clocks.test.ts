import { memoryJournal } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, deferred, lastLines, pay, readTool, refundAgent } from './fixtures.ts';

const go = { sessionId: 's', text: 'Refund order 7' };
const HOUR_MS = 3_600_000;

afterEach(() => vi.useRealTimers());

/** A holder that loses its claim in mid-payment, and a rival whose honest `reconcile` finds nothing. */
async function takenOver(now) {
  const [journal, ledger, started, released] = [memoryJournal(), [], deferred(), deferred()];
  async function execute({ amount }, { generation }) {
    if (generation === 0) await (started.resolve(), released.promise);
    ledger.push(amount);
  }
  const reconcile = () => ({ outcome: ledger.length > 0 ? 'happened' : 'not_happened' });
  const tool = { execute, reconcile };
  const frozen = faultyJournal(journal);
  const running = refundAgent([pay(20)], { tool, journal: frozen }).runtime.run(go);
  await started.promise;
  await frozen.expireClaims();
  const rival = refundAgent(() => 'Done.', { tool, journal, now });
  return { ...rival, ledger, finishFirst: () => (released.resolve(), running) };
}

describe('a holder that may still be at work', () => {
  test('is not written off by a clock that is fast', async () => {
    const { runtime, ledger, finishFirst } = await takenOver(() => Date.now() + HOUR_MS);
    expect((await runtime.resume('s')).waiting).toMatchObject([{ kind: 'unknown_outcome' }]);
    await finishFirst();
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(ledger).toEqual([20]);
  });

  test('is written off once the rival has waited, and its late success is a repeat', async () => {
    const { runtime, model, ledger, finishFirst } = await takenOver();
    await runtime.resume('s');
    const waited = performance.now() + 180_000;
    vi.spyOn(performance, 'now').mockReturnValue(waited);
    expect((await runtime.resume('s')).status).toBe('completed');
    expect(await runtime.receipts('s')).toMatchObject([{ repeats: 0 }]);

    await finishFirst();
    expect(ledger).toEqual([20, 20]);
    expect(await runtime.receipts('s')).toMatchObject([
      { repeats: 1, lateResult: { status: 'success' } },
    ]);
    await runtime.run({ sessionId: 's', text: 'All well?' });
    expect(lastLines(model).at(-1)).toContain('has reported success after all');
  });

  test.each(['before', 'after'])(
    'makes the rerun ask, if its success comes %s a person says that it did not happen',
    async (when) => {
      const { runtime, ledger, finishFirst } = await takenOver();
      const [{ id }] = (await runtime.resume('s')).waiting;
      const steps = [finishFirst, () => runtime.settle(id, { by: 'ops', outcome: 'not_happened' })];
      for (const step of when === 'before' ? steps : steps.reverse()) await step();
      expect((await runtime.resume('s')).waiting).toMatchObject([{ kind: 'approval', repeats: 1 }]);
      expect(ledger).toEqual([20]);
    },
  );
});

test("a step of the clock does not use up a turn's time", async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const tools = [readTool(() => void vi.setSystemTime(Date.now() + 24 * HOUR_MS))];
  const limits = { maxDurationMs: HOUR_MS };
  const { runtime } = refundAgent([call('lookup'), 'Done.'], { tools, limits, policy: [] });
  expect((await runtime.run(go)).status).toBe('completed');
});

test('an approval that is dated far ahead does not last until then', async () => {
  const { runtime, journal, ledger } = refundAgent([pay(250)]);
  const [{ id }] = (await runtime.run(go)).waiting;
  const fast = refundAgent([], { journal, now: () => Date.now() + 365 * 24 * HOUR_MS });
  await fast.runtime.approve(id, { by: 'lead' });
  expect([(await runtime.resume('s')).status, ledger]).toEqual(['waiting', []]);
});
