import { expect, test } from 'vitest';
import { by, send, world } from './world.ts';

const UNAVAILABLE = { code: 'tool_unavailable', message: expect.stringContaining('"send"') };

test('a process that lacks the tool of a step leaves the run to one that has it', async () => {
  const { automations, startProcess, install, records, sent } = world();
  await install(send('a'));
  const { id } = await automations.start('job', by);
  const before = await records.events(id);
  await expect(startProcess({ tools: [] }).advance(id)).rejects.toMatchObject(UNAVAILABLE);
  expect(await records.events(id)).toEqual(before);
  expect([(await automations.resume(id)).status, sent]).toEqual(['completed', ['a']]);
});

test('it starts no run, and can cancel one', async () => {
  const { automations, startProcess, install } = world();
  await install(send('a'));
  const lacking = startProcess({ tools: [] });
  await expect(lacking.run('job', by)).rejects.toMatchObject(UNAVAILABLE);
  const { id } = await automations.start('job', by);
  await lacking.cancel(id, by);
  expect(await lacking.advance(id)).toBe(true);
  expect(await lacking.runs('job')).toMatchObject([{ id, status: 'cancelled' }]);
});
