import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { HttpBindings } from '@hono/node-server';
import { TollgateError } from '@tollgate/types';
import { mayBeRoundedId } from '@tollgate/types/internal';
import type { App } from './http/app.ts';
import { SILENCE_TIMEOUT_MS } from './http/exchange.ts';
import type { Connection } from './http/exchange.ts';

const UNREADABLE = { code: 'request_invalid', message: 'The path or the Host is not valid.' };

type NodeListener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** What Express adds to a request. */
type Routed = IncomingMessage & { readonly originalUrl?: string; readonly body?: unknown };

/** Serves the app to one of Node's servers. */
export const listenerOf = (app: App, connect: (node: HttpBindings) => Connection): NodeListener =>
  getRequestListener((request, node) => app.fetch(request, connect(node as HttpBindings)), {
    // For health checks in HTTP/1.0, which name no host.
    hostname: 'localhost',
    // With its own `Response` in place, what `fetch` gives would be no instance of one.
    overrideGlobalObjects: false,
    errorHandler: () => Response.json({ error: UNREADABLE }, { status: 400 }),
  });

function connectionOf({ incoming, outgoing }: Partial<HttpBindings>, context: unknown): Connection {
  // The application's server may wait for ever on a client that has stopped reading.
  outgoing?.setTimeout(SILENCE_TIMEOUT_MS, () => outgoing.destroy());
  return { socket: incoming?.socket, context };
}

/** Another parser has rounded a long number without a word, so it cannot be taken as it stands. */
function refuseRounded(_key: string, value: unknown): unknown {
  if (typeof value !== 'number' || (Number.isFinite(value) && !mayBeRoundedId(value))) return value;
  const message = 'The body holds a number with too many digits. Send it as a text.';
  throw new TollgateError('request_invalid', message);
}

/** The bytes of a body that middleware has read, so that it passes the same checks as any other. */
async function* bytesOf(body: unknown): AsyncGenerator<Uint8Array> {
  if (body instanceof Uint8Array) yield body;
  else if (body !== undefined)
    yield Buffer.from(typeof body === 'string' ? body : JSON.stringify(body, refuseRounded));
}

/** For frameworks that speak `Request` and `Response`. */
export const fetchOf =
  (app: App) =>
  async (request: Request, context?: unknown): Promise<Response> => {
    // Hono's context has Node's request and response in its `env`.
    const { env = context } = (context ?? {}) as { env?: unknown };
    return app.fetch(request, connectionOf(env ?? {}, context));
  };

/** For Express, which takes its prefix off the path, and may have read the body. */
export function nodeOf(app: App): NodeListener {
  const listener = listenerOf(app, (node) => {
    const incoming: Routed = node.incoming;
    const body = incoming.readableEnded ? bytesOf(incoming.body) : undefined;
    return { ...connectionOf(node, incoming), body };
  });
  return (request: Routed, response) => {
    request.url = request.originalUrl ?? request.url;
    return listener(request, response);
  };
}
