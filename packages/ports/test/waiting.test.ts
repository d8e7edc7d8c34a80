import { getEventListeners } from 'node:events';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { backoffMs, MAX_TIMER_MS, retrying, within } from '../src/internal.ts';

const never = new Promise(() => undefined);
const cause = (given) => given;
const fail = (error) => {
  throw error;
};

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe('within', () => {
  test.each([
    ['value', () => Promise.resolve('value')],
    ['failure', () => Promise.reject(new Error('failure'))],
    ['timeout', () => never, () => vi.advanceTimersByTime(1000)],
    ['abort', () => never, (controller) => controller.abort()],
  ])('leaves no timer and no listener after a %s', async (expected, work, interrupt?) => {
    vi.useFakeTimers();
    const controller = new AbortController();
    const { signal } = controller;
    const waiting = within(work(), { timeoutMs: 1000, signal }, cause);
    interrupt?.(controller);
    expect(await waiting.catch((error) => error.message)).toBe(expected);
    expect(vi.getTimerCount()).toBe(0);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test('heeds an earlier abort, unless the work is done', async () => {
    const signal = AbortSignal.abort();
    expect(await within(never, { signal })).toBeUndefined();
    expect(await within(Promise.resolve('done'), { signal })).toBe('done');
    await expect(within(never, { signal }, () => fail(new Error('own')))).rejects.toThrow('own');
  });

  test.each([2 ** 31, Infinity])('does not take %d ms for no time at all', async (timeoutMs) => {
    vi.useFakeTimers();
    const otherwise = vi.fn();
    const waiting = within(never, { timeoutMs }, otherwise);
    await vi.advanceTimersByTimeAsync(MAX_TIMER_MS - 1);
    expect(otherwise).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    await waiting;
    expect(otherwise).toHaveBeenCalledWith('timeout');
  });
});

describe('retrying', () => {
  test('counts retries and pauses, and ends with what the pause throws', async () => {
    const seen = [];
    const attempts = retrying(
      () => fail(new Error('busy')),
      (error, tried) => (seen.push(tried) < 3 ? 2 : fail(new Error(`still ${error.message}`))),
    );
    await expect(attempts).rejects.toThrow('still busy');
    expect(seen).toEqual([0, 1, 2].map((retries) => ({ retries, pausedMs: 2 * retries })));
  });

  test('an abort cuts the pause short, for the next attempt to report', async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const attempt = () => (signal.aborted ? 'cancelled' : fail(new Error('busy')));
    const attempts = retrying(attempt, () => MAX_TIMER_MS, { signal });
    controller.abort();
    expect(await attempts).toBe('cancelled');
  });

  test('a backoff doubles up to its limit, less up to half', () => {
    const pauses = () => [0, 1, 2, 2000].map((retries) => backoffMs(retries, 100, 300));
    vi.spyOn(Math, 'random').mockReturnValue(0);
    expect(pauses()).toEqual([100, 200, 300, 300]);
    vi.spyOn(Math, 'random').mockReturnValue(1);
    expect(pauses()).toEqual([50, 100, 150, 150]);
  });
});
