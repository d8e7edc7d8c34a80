import { expect, test } from 'vitest';
import { call, calls, fixedProviders, lastLines, never, pay, refundAgent } from './fixtures.ts';

const usage = { inputTokens: 600_000, outputTokens: 100_000, cacheReadTokens: 100_000 };
const prices = { scripted: { inputPerMillion: 2, outputPerMillion: 10, cacheReadPerMillion: 0.5 } };

test.for([
  [{ maxSteps: 3 }, 'step_budget_exhausted', 3],
  [{ maxToolCalls: 1 }, 'tool_call_budget_exhausted', 2],
  [{ maxTokens: 1_000_000 }, 'token_budget_exhausted', 2],
  [{ maxCost: 5 }, 'cost_budget_exhausted', 3],
])(
  '%j ends the turn as %s, and the next turn starts afresh',
  async ([limits, failureClass, steps]) => {
    const script = ({ messages }) =>
      messages.at(-1).text === 'Again' ? 'Done.' : { ...call('lookup'), usage };
    const { runtime, model } = refundAgent(script, {
      limits: { ...limits, contextWindowTokens: 10_000_000 },
      prices,
    });
    const result = await runtime.run({ sessionId: 's', text: 'Go' });
    expect(result.failure.class).toBe(failureClass);
    expect(model.requests).toHaveLength(steps);
    expect(result.cost).toBeCloseTo(steps * 2.05);
    expect((await runtime.run({ sessionId: 's', text: 'Again' })).status).toBe('completed');
  },
);

test('a turn may answer after its last tool call', async () => {
  const { runtime } = refundAgent([pay(1), 'Done.'], { limits: { maxToolCalls: 1 } });
  expect((await runtime.run({ text: 'Go' })).status).toBe('completed');
});

test('parallel calls cannot overshoot the call budget', async () => {
  const { runtime, ledger } = refundAgent([calls(pay(1, 'a'), pay(2, 'b'), pay(3, 'c'))], {
    capabilities: { maxCalls: 2 },
  });
  await runtime.run({ text: 'Go' });
  expect(ledger).toEqual([1, 2]);
});

test('what was spent survives a restart', async () => {
  const limits = { maxSteps: 3 };
  const { runtime, journal } = refundAgent([call('lookup'), pay(250)], { limits });
  await runtime.approve((await runtime.run({ sessionId: 's', text: 'Go' })).waiting[0].id, {
    by: 'lead',
  });
  const restarted = refundAgent(() => call('lookup'), { limits, journal });
  expect((await restarted.runtime.resume('s')).failure.class).toBe('step_budget_exhausted');
  expect(restarted.model.requests).toHaveLength(1);
});

test('time counts across runs, but not while waiting', async () => {
  const { clock, providers } = fixedProviders();
  const slowly = (step) => () => ((clock.time += 400_000), step);
  const script = [slowly(pay(250)), slowly(call('lookup')), slowly(call('lookup'))];
  const { runtime, model } = refundAgent(script, {
    limits: { maxDurationMs: 1_000_000 },
    ...providers,
  });
  const { waiting } = await runtime.run({ sessionId: 's', text: 'Go' });
  clock.time += 86_400_000;
  await runtime.approve(waiting[0].id, { by: 'lead' });
  expect((await runtime.resume('s')).failure.class).toBe('time_budget_exhausted');
  model.assertDone();
});

test('running out of time interrupts a model call', async () => {
  const { runtime } = refundAgent([never], { limits: { maxDurationMs: 20 } });
  expect((await runtime.run({ text: 'Go' })).failure.class).toBe('time_budget_exhausted');
});

test('a correction that there is no budget for opens the next turn', async () => {
  const script = [() => runtime.steer('s', { text: 'Wait' }).then(() => call('lookup')), 'Done.'];
  const { runtime, model } = refundAgent(script, { limits: { maxSteps: 1 } });
  await runtime.run({ sessionId: 's', text: 'Go' });
  expect((await runtime.resume('s')).status).toBe('completed');
  expect(lastLines(model).at(-1)).toBe('user: Wait');
});

test('a cost limit with no price is refused at start-up', () => {
  expect(() => refundAgent([], { limits: { maxCost: 1 } })).toThrow('add "scripted" to prices');
});
