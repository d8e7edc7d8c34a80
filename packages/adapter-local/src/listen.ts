// For Tollgate's own services, the server and the gateway. Any release may change it.
import { once } from 'node:events';
import type { EventEmitter } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const CLOSING_POLL_MS = 10;
/** Longer than a load balancer's usual minute, so that it never reuses a connection as it closes. */
const KEEP_ALIVE_MS = 72_000;
/** Node's default of 511 drops connections when a fleet of clients returns after a restart. */
const MAX_PENDING_CONNECTIONS = 4096;

export interface ListenOptions {
  readonly host: string;
  readonly port: number;
  readonly tls?: { readonly cert: Buffer; readonly key: Buffer };
  /** How long a whole request may take to arrive. */
  readonly receiveTimeoutMs: number;
  /** How long a connection may carry nothing, as when its client has stopped reading. */
  readonly silenceTimeoutMs?: number;
  /** How long closing waits for the responses under way. */
  readonly closingGraceMs: number;
}

/** An open port. */
export interface Listener {
  readonly url: string;
  /** Takes no more connections, lets the responses under way finish in time, and cuts the rest. */
  close(): Promise<void>;
}

/** Node would wait for a connection that a client has opened ahead of need, and never used. */
function countUnanswered(server: http.Server): () => number {
  let unanswered = 0;
  server.prependListener('request', ({ socket }, response) => {
    // A response that is queued behind another on its connection is never closed.
    const closers: EventEmitter[] = [response, socket];
    const close = (): void => {
      if (closers.length > 0) unanswered--;
      for (const closer of closers.splice(0)) closer.off('close', close);
    };
    unanswered++;
    for (const closer of closers) closer.on('close', close);
  });
  return () => unanswered;
}

/** Serves a handler on Node's own server. It rejects with Node's error, such as `EADDRINUSE`. */
export async function listen(
  handle: (request: http.IncomingMessage, response: http.ServerResponse) => unknown,
  { host, port, tls, receiveTimeoutMs, silenceTimeoutMs = 0, closingGraceMs }: ListenOptions,
): Promise<Listener> {
  const timeouts = { requestTimeout: receiveTimeoutMs, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = tls
    ? https.createServer({ ...tls, ...timeouts }, handle)
    : http.createServer(timeouts, handle);
  server.setTimeout(silenceTimeoutMs);
  const unanswered = countUnanswered(server);
  await once(server.listen({ host, port, backlog: MAX_PENDING_CONNECTIONS }), 'listening');
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${bound}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      const deadline = performance.now() + closingGraceMs;
      while (unanswered() > 0 && performance.now() < deadline) {
        await sleep(CLOSING_POLL_MS);
        // A client keeps its connection once its request is over, and would send another.
        server.closeIdleConnections();
      }
      server.closeAllConnections();
      await closed;
    },
  };
}
