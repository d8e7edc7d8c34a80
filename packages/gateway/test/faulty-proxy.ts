import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server that ends with the test. */
export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** What the proxy can do in place of passing a request on, and its reply back. */
export const faults = {
  resetBefore: ({ response }) => response.socket.resetAndDestroy(),
  async resetAfter({ response, forward }) {
    await (await forward()).text();
    response.socket.resetAndDestroy();
  },
  stall() {},
  stallInBody: ({ response }) => response.writeHead(200).write('data: {'),
  notHttp: ({ response }) => response.socket.end('garbage\r\n\r\n'),
  reply:
    (status, body = '', headers = {}) =>
    ({ response }) =>
      response
        .writeHead(status, headers)
        .end(typeof body === 'string' ? body : JSON.stringify(body)),
};

/** Stands before a gateway. `fail` gives the faults for the next requests whose path has an ending. */
export async function faultyProxy(target) {
  const seen = [];
  const planned = new Map();
  const server = await serve(async (request, response) => {
    const { url: path, method, headers } = request;
    const body = await buffer(request);
    const json = body.length > 0 ? JSON.parse(body) : undefined;
    seen.push({ path, headers, body: json, at: performance.now() });
    const passed = Object.entries(headers).filter(([name]) => name !== 'content-length');
    const forward = () => fetch(target + path, { method, headers: passed, body: json && body });
    const [, queue] = [...planned].find(([ending]) => path.endsWith(ending)) ?? [];
    const fault = queue?.shift();
    if (fault) return fault({ response, forward });
    const reply = await forward().catch(() => undefined);
    if (!reply) return response.writeHead(502).end();
    const returned = [...reply.headers].filter(([name]) => /^(content-type$|x-)/.test(name));
    response.writeHead(reply.status, Object.fromEntries(returned));
    response.end(await reply.text());
  });
  return {
    ...server,
    seen,
    sent: (ending) => seen.filter(({ path }) => path.endsWith(ending)),
    fail: (ending, ...queue) => planned.set(ending, queue),
  };
}
