import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { requestWebhook } from '../src/index.ts';

/** A webhook to a receiver on loopback, and what that has been sent. */
export async function receivedWebhook() {
  const posts = [];
  const receiver = createServer(async (request, response) => {
    posts.push(await json(request));
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${receiver.address().port}`;
  const webhook = requestWebhook({ url, secret: 'c2VjcmV0'.repeat(4) });
  onTestFinished(() => webhook.close().finally(() => receiver.close()));
  return { posts, webhook };
}
