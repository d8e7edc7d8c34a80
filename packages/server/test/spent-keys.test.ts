import { memoryJournal } from '@tollgate/runtime';
import { expect, it, vi } from 'vitest';
import { held, service, until } from './service.ts';

const chatPost = (id) => ({
  id: 'one',
  trigger: 'submit-message',
  messages: [{ id, role: 'user', parts: [{ type: 'text', text: 'Pay Ada' }] }],
});

async function eraseOnlySession({ runtime }) {
  const [{ sessionId }] = await runtime.sessions();
  await until(async () => {
    expect((await runtime.status(sessionId)).status).toBe('completed');
    expect((await runtime.erase({ sessionId })).sessionIds).toEqual([sessionId]);
  });
}

it.each([
  ['/v1/executions', 202, () => ({ text: 'Pay Ada' })],
  ['/v1/sessions/ada/executions', 202, () => ({ text: 'Pay Ada' })],
  ['/v1/chat', 200, chatPost],
])('refuses a retry of %s after an erasure, and takes a new key', async (path, taken, bodyOf) => {
  const served = await service(() => 'Done.');
  const post = (key) => served.lead.post(path, bodyOf(key), key);
  expect((await post('first')).status).toBe(taken);
  await eraseOnlySession(served);

  expect(await post('first')).toMatchObject({ status: 409, code: 'invocation_conflict' });
  expect(await served.runtime.sessions()).toEqual([]);
  expect((await post('second')).status).toBe(taken);
});

it('refuses a chat message that corrected a turn, once that is erased', async () => {
  const thinking = held('Done.');
  const served = await service([thinking.step, 'Corrected.']);
  const { lead, runtime } = served;
  const first = lead.post('/v1/chat', chatPost('first'));
  await thinking.reached;
  const correction = await lead.open('/v1/chat', { body: chatPost('correction') });
  thinking.release();
  await Promise.all([first, correction.text()]);
  const [{ sessionId }] = await runtime.sessions();
  expect((await runtime.events(sessionId)).map(({ type }) => type)).toContain('steering_received');
  await eraseOnlySession(served);

  expect((await lead.post('/v1/chat', chatPost('correction'))).code).toBe('invocation_conflict');
  expect(await runtime.sessions()).toEqual([]);
});

it('binds no key for an execution that was given none', async () => {
  const journal = memoryJournal();
  const bindKey = vi.spyOn(journal, 'bindKey');
  const { lead } = await service(() => 'Done.', { runtime: { journal } });
  for (const path of ['/v1/executions', '/v1/sessions/ada/executions'])
    await lead.run('completed', { text: 'Go' }, path);
  expect(bindKey).not.toHaveBeenCalled();
});
