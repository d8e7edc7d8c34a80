import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Where a browser comes back to, on this machine alone. */
export interface Callback {
  readonly url: string;
  /** Tells the answer to this login from any other request. */
  readonly state: string;
  readonly answer: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on a port of the loopback address, or on any that is free. */
export async function listenForCallback(port = 0): Promise<Callback> {
  const state = randomUUID();
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
      const headers = { 'content-type': 'text/plain', connection: 'close' };
      if (url?.pathname !== '/callback' || url.searchParams.get('state') !== state) {
        response.writeHead(400, headers).end('This is not the login that Tollgate waits for.\n');
        return;
      }
      response.once('close', () => resolve(url.searchParams));
      response.writeHead(200, headers).end('You can close this page, and go back to Tollgate.\n');
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, state, answer, close: () => server.close().closeAllConnections() };
}
