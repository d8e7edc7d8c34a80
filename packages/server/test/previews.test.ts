import { defineTool } from '@tollgate/runtime';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { allFrames, call, framesOf, service } from './service.ts';

const PREVIEW = 'Ann has $40 left.';

const pay = defineTool({
  name: 'pay',
  description: 'Pay',
  input: z.object({}),
  effect: 'external',
  preview: () => PREVIEW,
  execute: () => 'Paid',
});

async function firstTurn(response) {
  const events = [];
  for await (const { event } of framesOf(response)) {
    if (event.ending?.status === 'completed') break;
    events.push(event);
  }
  return events;
}

it.each(['approve', 'deny'])('keeps a preview from the role run, through %s', async (verb) => {
  const { as } = await service([call('pay', {}), 'Done.'], { runtime: { tools: [pay] } });
  const { id, sessionId, waiting } = await as('runner').run('waiting');
  const readers = ['runner', 'only-approve', 'only-audit'];
  async function expectKeptFromRunner(read) {
    const seen = await Promise.all(readers.map((name) => read(as(name))));
    const texts = seen.map((one) => JSON.stringify(one));
    expect(texts.filter((text) => text.includes(waiting[0].id))).toHaveLength(3);
    expect(texts.map((text) => text.includes(PREVIEW))).toEqual([false, true, true]);
  }
  await expectKeptFromRunner((client) => client.get(`/v1/executions/${id}`));
  await expectKeptFromRunner((client) => client.get(`/v1/sessions/${sessionId}`));
  expect((await as('only-approve').get('/v1/requests')).items[0].preview.text).toBe(PREVIEW);

  await as('only-approve').post(`/v1/requests/${waiting[0].id}/${verb}`);
  await as('runner').reach(id, 'completed');
  await expectKeptFromRunner((client) =>
    client.open(`/v1/executions/${id}/events`).then(allFrames),
  );
  await expectKeptFromRunner((client) =>
    client.open(`/v1/sessions/${sessionId}/events?calls=true`).then(firstTurn),
  );
});

it('keeps it out of a chat', async () => {
  const { as } = await service([call('pay', {})], { runtime: { tools: [pay] } });
  const messages = [{ id: 'm', role: 'user', parts: [{ type: 'text', text: 'Pay' }] }];
  const text = await (await as('runner').open('/v1/chat', { body: { id: 'c', messages } })).text();
  expect(text).toContain('tool-approval-request');
  expect(text).not.toContain(PREVIEW);
});
