import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server for the length of a test. Gives its address. */
export async function listener(answer) {
  const server = createServer(async (request, response) => {
    const { status, headers, body } = answer({
      headers: request.headers,
      body: await text(request),
    });
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}
