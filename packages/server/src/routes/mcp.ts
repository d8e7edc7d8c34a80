import { attributesOf } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import type { ProxyEndpoint, ProxyOptions, Visitor } from '@tollgate/host/internal/proxy';
import type { WaitingRequest } from '@tollgate/runtime';
import { isJsonObject, restoreNumbers } from '@tollgate/types/internal';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import pDefer from 'p-defer';
import { z } from 'zod';
import { attributesIn, ChatHeaders } from '../chat/attributes.ts';
import { refusalOf } from '../http/errors.ts';
import type { Exchange } from '../http/exchange.ts';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import type { Frame } from '../http/streams.ts';

/** Most servers are never asked, and need not load the protocol. */
export function lazyProxy(options: Omit<ProxyOptions, 'visitorOf' | 'series'>): Services['proxy'] {
  let endpoint: Promise<ProxyEndpoint> | undefined;
  const load = async (): Promise<ProxyEndpoint> =>
    (await import('@tollgate/host/internal/proxy')).proxyEndpoint({ ...options, series: 'mcp' });
  return () => (endpoint ??= load());
}

const mayApprove = ({ id, roles, isAlone }: Caller, { requesters = [] }: WaitingRequest): boolean =>
  roles.includes('approve') && (isAlone || !requesters.includes(id));

/** A cancel or an answer is taken even when no stream is left, since it frees one. */
const opensStream = (body: unknown): boolean =>
  [body].flat().some((message) => isJsonObject(message) && 'method' in message && 'id' in message);

async function* framesOf(
  body: ReadableStream<Uint8Array<ArrayBuffer>>,
  signal: AbortSignal,
): AsyncGenerator<Frame> {
  const text = body.pipeThrough(new TextDecoderStream(), { signal });
  for await (const { event, data } of text.pipeThrough(new EventSourceParserStream()))
    yield { event, data: restoreNumbers(data) };
}

/** No stream is offered outside a request, and a session holds nothing that could be ended. */
async function onlyPost({ exchange }: { readonly exchange: Exchange }): Promise<Response> {
  exchange.headers.allow = 'POST';
  const error = { code: 'request_invalid', message: 'MCP is served here by POST alone.' };
  return exchange.json(405, { error });
}

/** The proxy, for agents that speak MCP. */
export const mcpRoutes = [
  route({
    method: 'post',
    path: '/mcp',
    access: ['run'],
    headers: ChatHeaders,
    body: z.unknown(),
    async handler({ caller, headers, body, exchange }, { proxy, executions, streams }) {
      if (opensStream(body)) {
        executions.checkOpen();
        streams.checkRoom(caller);
      }
      const [over, cancelled] = [new AbortController(), new AbortController()];
      const written = pDefer<boolean>();
      function end(): void {
        written.resolve(false);
        over.abort();
      }
      const visitor: Visitor = {
        authority: { caller: caller.id, roles: caller.roles, tenant: caller.tenant },
        attributes: attributesOf(caller, attributesIn(headers)),
        gone: over.signal,
        mayApprove: (request) => mayApprove(caller, request),
        answer: ({ id }, isApproved) =>
          executions.respond(caller, isApproved ? 'approve' : 'deny', id, {}),
        onCancelled: () => cancelled.abort(),
        written: () => written.promise,
        explain: (error) => refusalOf(error, exchange).message,
      };
      const { url, headers: sent } = exchange.request;
      const request = new Request(url, { method: 'POST', headers: sent, signal: over.signal });
      const response = await (await proxy())(request, body, visitor);
      const sessionId = response.headers.get('mcp-session-id');
      if (sessionId !== null) exchange.headers['mcp-session-id'] = sessionId;
      const type = response.headers.get('content-type') ?? undefined;
      const events = type?.startsWith('text/event-stream') && response.body;
      if (!events) return exchange.send(response.status, type, await response.text());

      async function* frames(gone: AbortSignal): AsyncGenerator<Frame> {
        try {
          yield* framesOf(
            events as ReadableStream<Uint8Array<ArrayBuffer>>,
            AbortSignal.any([gone, cancelled.signal]),
          );
          written.resolve(!gone.aborted);
        } catch (error) {
          if (!cancelled.signal.aborted) throw error;
        } finally {
          end();
        }
      }
      try {
        return streams.send(caller, exchange, frames);
      } catch (error) {
        end();
        throw error;
      }
    },
  }),

  route({ method: 'get', path: '/mcp', access: ['run'], handler: onlyPost }),
  route({ method: 'delete', path: '/mcp', access: ['run'], handler: onlyPost }),
];
