import { setImmediate as settle } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runSchedule } from '../src/internal.ts';

const job = ({ reads = [], writes = [], serial = false }, run) => ({
  footprint: { reads, writes },
  serial,
  run,
});

/** Starts a schedule whose jobs end only when told to. */
async function held(shapes, maxParallel = 16) {
  const started = [];
  const ends = [];
  const jobs = shapes.map((shape, index) =>
    job(shape, () => new Promise((resolve) => (started.push(index), (ends[index] = resolve)))),
  );
  const done = runSchedule(jobs, maxParallel);
  await settle();
  const end = (index, result: unknown = true) => (ends[index](result), settle());
  return { started, end, done };
}

test.each([
  [{ reads: ['a'] }, { reads: ['a'] }, true],
  [{ reads: ['*'] }, { reads: ['*'] }, true],
  [{ writes: ['a'] }, { writes: ['b'], reads: ['c'] }, true],
  [{ writes: ['file:src'] }, { writes: ['file:src2'] }, true],
  [{ writes: ['file:.'] }, { writes: ['order:7'] }, true],
  [{ writes: ['a'] }, { writes: ['a'] }, false],
  [{ writes: ['a'] }, { reads: ['a'] }, false],
  [{ writes: ['file:src'] }, { reads: ['file:src/a/b'] }, false],
  [{ reads: ['file:.'] }, { writes: ['file:a'] }, false],
  [{ reads: ['*'] }, { writes: ['order:7'] }, false],
  [{ writes: ['*'] }, {}, false],
  [{ serial: true }, {}, false],
])('%j and %j overlap: %s', async (one, other, overlaps) => {
  for (const pair of [
    [one, other],
    [other, one],
  ]) {
    const { started, end } = await held(pair);
    expect(started).toEqual(overlaps ? [0, 1] : [0]);
    await end(0);
    expect(started).toEqual([0, 1]);
  }
});

test('a job waits only for the jobs that it conflicts with', async () => {
  const { started, end } = await held([{ writes: ['a'] }, { writes: ['b'] }, { reads: ['b'] }]);
  await end(1);
  expect(started).toEqual([0, 1, 2]);
});

test('no more than the limit run at once', async () => {
  const { started, end } = await held([{}, {}, {}, {}], 2);
  expect(started).toEqual([0, 1]);
  await end(1);
  expect(started).toEqual([0, 1, 2]);
});

test('a parked job holds back what must follow it, and nothing else', async () => {
  const { started, end, done } = await held([
    { writes: ['a'] },
    { reads: ['a'], writes: ['b'] },
    { reads: ['b'] },
    { reads: ['c'] },
  ]);
  await end(0, false);
  await end(3);
  await done;
  expect(started).toEqual([0, 3]);
});

test('after a job throws, none starts, and the error waits for those that are running', async () => {
  const { started, end, done } = await held([{}, {}, {}], 2);
  const raised = [];
  done.catch((error) => raised.push(error));
  await end(0, Promise.reject('broken'));
  expect(raised).toEqual([]);
  await end(1);
  expect([started, raised]).toEqual([[0, 1], ['broken']]);
});

test('20,000 jobs that take turns at reading and writing keep their order', async () => {
  const order = [];
  const indexes = [...Array(20_000).keys()];
  const shapeOf = (index) => (index % 2 ? { reads: ['*'] } : { writes: [`file:src/${index}`] });
  await runSchedule(
    indexes.map((index) => job(shapeOf(index), async () => order.push(index) > 0)),
    16,
  );
  expect(order).toEqual(indexes);
});

test('any schedule gives the result of running the jobs one by one', async () => {
  // What each resource stands for is spelt out, so that the check shares no logic with the code.
  const CELLS = {
    '*': [0, 1, 2, 3, 4, 5],
    'file:.': [0, 1, 2, 3],
    'file:a': [0, 1],
    'file:a/x': [0],
    'file:a/y': [1],
    'file:ab': [2],
    order: [4, 5],
    'order/7': [4],
    'order/70': [5],
  };
  const resources = fc.subarray(Object.keys(CELLS), { maxLength: 2 });
  const serial = fc.nat(9).map((roll) => roll === 0);
  const shapes = fc.array(fc.record({ reads: resources, writes: resources, serial }), {
    maxLength: 12,
  });

  async function play(list, pause, run) {
    const cells = Array(6).fill('');
    const results = [];
    const cellsOf = (shape, access) =>
      shape.serial ? CELLS['*'] : shape[access].flatMap((name) => CELLS[name]);
    const jobs = list.map((shape, index) =>
      job(shape, async () => {
        await pause();
        results[index] = cellsOf(shape, 'reads').map((cell) => cells[cell]);
        const before = [...cells];
        await pause();
        for (const cell of cellsOf(shape, 'writes')) cells[cell] = `${before[cell]} ${index}`;
        return true;
      }),
    );
    await run(jobs);
    return { cells, results };
  }

  await fc.assert(
    fc.asyncProperty(
      shapes,
      fc.integer({ min: 1, max: 8 }),
      fc.scheduler(),
      async (list, limit, clock) => {
        const oneByOne = await play(
          list,
          () => undefined,
          async (jobs) => {
            for (const { run } of jobs) await run();
          },
        );
        const scheduled = play(
          list,
          () => clock.schedule(Promise.resolve()),
          (jobs) => runSchedule(jobs, limit),
        );
        expect(await clock.waitFor(scheduled)).toEqual(oneByOne);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
