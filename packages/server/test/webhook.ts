import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startWebhook } from '../src/index.ts';

/** Gives a runtime a webhook to a receiver on loopback, and gives the open requests that it is sent. */
export async function receivedWebhook(runtime) {
  const posts = [];
  const receiver = createServer(async (request, response) => {
    posts.push(await json(request));
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${receiver.address().port}`;
  const secret = 'c2VjcmV0'.repeat(4);
  const webhook = await startWebhook(runtime, { url, secret, types: ['request.opened'] });
  onTestFinished(() => webhook.close().finally(() => receiver.close()));
  return posts;
}
