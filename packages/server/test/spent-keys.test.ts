import { expect, it } from 'vitest';
import { service, until } from './service.ts';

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
