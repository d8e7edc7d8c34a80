import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, it } from 'vitest';
import { allFrames, service } from './service.ts';

const sessionId = '@acme:long';

it('reads a long session whole once, and for later executions only what is new', async () => {
  const stored = memoryJournal();
  const earlier = createRuntime({ model: scriptedModel(() => 'Noted.'), journal: stored });
  const authority = { caller: 'runner', tenant: 'acme' };
  for (let turn = 0; turn < 50; turn++) await earlier.run({ sessionId, text: 'Note', authority });
  const { length } = await earlier.events(sessionId);

  // Another object, as in another process, so that nothing is cached for it.
  let reads = [];
  async function read(...given) {
    const found = await stored.read(...given);
    reads.push(found.records.length);
    return found;
  }
  const journal = new Proxy(stored, {
    get: (target, key) => (key === 'read' ? read : (target[key]?.bind?.(target) ?? target[key])),
  });
  const runner = (await service(() => 'Done.', { runtime: { journal } })).as('runner');

  async function wholeReadsOfAnExecution() {
    reads = [];
    const { id } = (await runner.post('/v1/sessions/long/executions', { text: 'Go' })).body;
    await allFrames(await runner.open(`/v1/executions/${id}/events`));
    await runner.reach(id, 'completed');
    await runner.get('/v1/sessions/long');
    return reads.filter((records) => records > length / 2).length;
  }
  expect(await wholeReadsOfAnExecution()).toBe(1);
  expect(await wholeReadsOfAnExecution()).toBe(0);
});
