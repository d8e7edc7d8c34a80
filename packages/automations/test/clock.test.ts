import { expect, test } from 'vitest';
import { by, send, sequence, world } from './world.ts';

const DAY_MS = 24 * 60 * 60_000;

test.for([240_000, 3 * DAY_MS])('a key gives the same run on a clock %i ms behind', async (ms) => {
  let time = Date.parse('2030-01-05T00:02:00Z');
  const { install, automations } = world({ now: () => time });
  await install(send('a'));
  const first = await automations.start('job', { ...by, idempotencyKey: 'k' });
  time -= ms;
  expect((await automations.start('job', { ...by, idempotencyKey: 'k' })).id).toBe(first.id);
});

test('a run whose clock is fast for one reading never completes with a step left out', async () => {
  const start = Date.now();
  for (let fastReading = 1; ; fastReading++) {
    let readings = Infinity;
    const now = () => (++readings === fastReading ? start + 2 * DAY_MS : start);
    const { install, automations, sent } = world({ now });
    await install(sequence(send('a'), send('b')));
    const { id } = await automations.start('job', by);
    readings = 0;
    const { failure } = await automations.resume(id);
    if (!failure) expect(sent, `reading ${fastReading}`).toHaveLength(2);
    if (readings < fastReading) break;
  }
});
