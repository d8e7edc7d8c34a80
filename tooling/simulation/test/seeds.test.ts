import { expect, test } from 'vitest';
import { simulate } from '../src/simulate.ts';

test('500 seeds keep every promise, and meet every situation', { timeout: 600_000 }, async () => {
  const { failures, coverage, seeds, sweptSeeds } = await simulate({
    from: 1,
    seeds: 500,
    sweepEvery: 100,
  });
  expect(failures).toEqual([]);
  expect({ seeds, sweptSeeds }).toEqual({ seeds: 500, sweptSeeds: 5 });
  expect(Object.keys(coverage).filter((situation) => coverage[situation] === 0)).toEqual([]);
});

test.each([
  [59_937, 'a late result arrives while the policy is asked about a repeat'],
  [48_783, 'an approver edits a retry, which then no longer shares the charge of the first call'],
])('seed %i keeps every promise, where %s', async (from) => {
  const { failures, trials } = await simulate({ from, seeds: 1, sweepEvery: 0 });
  expect({ failures, trials }).toEqual({ failures: [], trials: 1 });
});
