import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { HttpBindings } from '@hono/node-server';
import { invalid, responseOf } from './refusal.ts';

/**
 * The connection that a request came on. Bodies pass through it, and not through Node's Web streams,
 * which would add a third to the work of relaying a model call.
 */
export interface Connection {
  /** The client's address. */
  readonly from?: string;
  readonly body: AsyncIterable<Uint8Array>;
  /** Aborts if the client goes away before the response has ended. */
  readonly left: AbortSignal;
  /** Sends events as they come, no faster than the client reads. If it fails, the client is cut off. */
  relay(events: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void>;
}

function connectionOf({ incoming, outgoing }: HttpBindings): Connection {
  const { socket } = incoming;
  const left = new AbortController();
  outgoing.on('close', () => outgoing.writableFinished || left.abort());
  return {
    from: socket.remoteAddress,
    // A reader that stops early must leave the connection open for the refusal.
    body: incoming.iterator({ destroyOnReturn: false }),
    left: left.signal,
    async relay(events, signal) {
      outgoing.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
      try {
        for await (const chunk of events) {
          // Held for this turn of the event loop, so that the last piece and the end are one packet.
          socket.cork();
          setImmediate(() => socket.uncork());
          if (!outgoing.write(chunk)) await once(outgoing, 'drain', { signal });
        }
        outgoing.end();
      } catch (error) {
        // The status has been sent, and perhaps half an event, so only a broken connection tells the truth.
        outgoing.destroy();
        throw error;
      }
    },
  };
}

/** Makes a Web handler one for Node's own server. */
export function forNode(
  handle: (request: Request, connection: Connection) => Response | Promise<Response>,
): (...exchange: Parameters<RequestListener>) => Promise<void> {
  return getRequestListener(
    (request, bindings) => handle(request, connectionOf(bindings as HttpBindings)),
    {
      // For HTTP/1.0, in which a load balancer's probe may name no host.
      hostname: 'localhost',
      overrideGlobalObjects: false,
      errorHandler: () => responseOf(invalid('The address cannot be read.'), randomUUID()),
    },
  );
}
