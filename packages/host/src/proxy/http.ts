// The proxy over HTTP. Clients from before 2026-07-28 say what they can do only as they connect, and
// send cancels and answers in requests of their own, so they need a session. Its id says all that is
// known of it, and so any server can take it up, also after a restart.
import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
  LATEST_PROTOCOL_VERSION,
  localhostAllowedOrigins,
  originValidationResponse,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from '@modelcontextprotocol/server';
import type { ClientCapabilities } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { proxyServers } from './server.ts';
import type { ProxyOptions, ServerFactory } from './server.ts';
import type { Visitor } from './visitor.ts';

const MAX_KEPT_SESSIONS = 2000;
const MODES = ['form', 'url'] as const;
const SESSION_ID = /^[\da-f-]{36}(\.form)?(\.url)?$/;

/** Answers a POST whose body has been read. A stream ends with its last response. */
export type ProxyEndpoint = (
  request: Request,
  body: unknown,
  visitor: Visitor,
) => Promise<Response>;

function newSessionId({ elicitation }: ClientCapabilities): string {
  const modes = MODES.filter(
    (mode) => elicitation && (mode in elicitation || (mode === 'form' && !elicitation.url)),
  );
  return [randomUUID(), ...modes].join('.');
}

async function newSession(factory: ServerFactory, id: string): Promise<SessionTransport> {
  const transport = new SessionTransport({ sessionIdGenerator: () => id, keepAliveMs: 0 });
  await factory({ era: 'legacy' }).connect(transport);
  return transport;
}

/** Opens a session as its client once did. */
async function reopenedSession(
  factory: ServerFactory,
  id: string,
  { url }: Request,
): Promise<SessionTransport> {
  const modes = id
    .split('.')
    .slice(1)
    .map((mode) => [mode, {}] as const);
  const params = {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: modes.length > 0 ? { elicitation: Object.fromEntries(modes) } : {},
    clientInfo: { name: 'unknown', version: '0' },
  };
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const parsedBody = { jsonrpc: '2.0', id: 0, method: 'initialize', params };
  const transport = await newSession(factory, id);
  await (
    await transport.handleRequest(new Request(url, { method: 'POST', headers }), { parsedBody })
  ).text();
  return transport;
}

/** Serves a runtime's tools to many callers. Whoever calls this has authenticated them. */
export async function proxyEndpoint(
  options: Omit<ProxyOptions, 'visitorOf'>,
): Promise<ProxyEndpoint> {
  const factory = await proxyServers({
    ...options,
    visitorOf: ({ http }) => http?.authInfo?.extra?.visitor as Visitor,
  });
  const stateless = createMcpHandler(factory, { responseMode: 'sse', keepAliveMs: 0 });
  const sessions = new LRUCache<string, Promise<SessionTransport>>({ max: MAX_KEPT_SESSIONS });

  return async (request, parsedBody, visitor) => {
    const refused = originValidationResponse(request, localhostAllowedOrigins());
    if (refused) return refused;
    const given = {
      parsedBody,
      authInfo: { token: '', clientId: '', scopes: [], extra: { visitor } },
    };
    const isOpening = isInitializeRequest(parsedBody);
    const id = isOpening
      ? newSessionId(parsedBody.params.capabilities)
      : (request.headers.get('mcp-session-id') ?? '');
    if (!SESSION_ID.test(id) || !(await isLegacyRequest(request, parsedBody)))
      return stateless.fetch(request, given);

    // Another caller's id leads to a session of one's own, so nobody cancels or answers for another.
    const key = JSON.stringify([visitor.authority.tenant, visitor.authority.caller, id]);
    const session =
      sessions.get(key) ??
      (isOpening ? newSession(factory, id) : reopenedSession(factory, id, request));
    sessions.set(key, session);
    return (await session).handleRequest(request, given);
  };
}
