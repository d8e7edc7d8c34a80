import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { toLastMessage } from '../src/chat/last-message.ts';
import { service } from './service.ts';

const AWKWARD = ['],[', '"}', '\\', '\\"],', 'é😀', { list: [[1, 2], { a: [] }] }, [], 7, null];

it('keeps the last item whatever the texts hold, and wherever the chunks end', async () => {
  for (const last of AWKWARD) {
    const rest = { id: 'a,[', none: [], more: { list: [1, 2] } };
    const bytes = Buffer.from(JSON.stringify({ messages: [...AWKWARD, last], ...rest }, null, 1));
    for (const size of [1, 2, 7, bytes.length]) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const { body } = toLastMessage({ headers: new Headers(), body: Readable.from(chunks) }, 1000);
      expect(JSON.parse(await text(body))).toEqual({ messages: [last], ...rest });
    }
  }
});

it('holds only the last message to the limit, and the history to 64 times that', async () => {
  const { lead } = await service(() => 'Done.', { limits: { maxBodyBytes: 1000 } });
  const message = (length) => ({
    id: 'm',
    role: 'user',
    parts: [{ type: 'text', text: 'x'.repeat(length) }],
  });
  const post = async (...lengths) =>
    (await lead.post('/v1/chat', { id: 'c', messages: lengths.map(message) })).status;
  expect([await post(5, 1000), await post(64_000, 5), await post(30_000, 30_000, 5)]).toEqual([
    413, 413, 200,
  ]);
  expect((await lead.post('/v1/chat', { id: 'd', message: message(5) })).status).toBe(200);
  expect((await lead.post('/v1/chat', '{"id":"e","messages":[{"id":"m"')).code).toBe(
    'request_invalid',
  );
});
