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
