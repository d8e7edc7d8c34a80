import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type FailureKind, type ModelRequest, PortFailure } from '@tollgate/ports';
import { messageOf } from '@tollgate/types/internal';
import { operation } from '../operation.ts';
import { readChatRequest } from './chat-request.ts';
import { chatEvents } from './chat-stream.ts';
import { completeResponse } from './response.ts';
import { type Script, ScriptPlayer } from './script.ts';

const STATUS_BY_KIND: Partial<Record<FailureKind, number>> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  timeout: 408,
  conflict: 409,
  rate_limited: 429,
  unavailable: 503,
};

/** A scripted model behind an OpenAI-compatible endpoint on 127.0.0.1. */
export interface ScriptedModelServer {
  readonly baseUrl: string;
  /**
   * Every well-formed request so far, as it was on the wire: with its tool names and call ids, and
   * with tools' images in the user message that follows their results.
   */
  readonly requests: readonly ModelRequest[];
  /** Throws if a step is unused, or if any request was unexpected or invalid. */
  assertDone(): void;
  close(): Promise<void>;
}

/**
 * Serves a script as streaming chat completions. A step that is a `PortFailure` is sent with the
 * status of its kind, and any other error as 500. With `apiKey`, any other key gets 401.
 */
export async function scriptedModelServer(
  script: Script,
  {
    apiKey,
    acceptsAudio = false,
  }: { readonly apiKey?: string; readonly acceptsAudio?: boolean } = {},
): Promise<ScriptedModelServer> {
  const player = new ScriptPlayer(script, acceptsAudio);
  const server = createServer((incoming, outgoing) => {
    if (incoming.method !== 'POST' || incoming.url !== '/v1/chat/completions') {
      sendError(outgoing, 404, 'not_found', 'Only POST /v1/chat/completions is served.');
    } else if (apiKey !== undefined && incoming.headers.authorization !== `Bearer ${apiKey}`) {
      sendError(outgoing, 401, 'invalid_api_key', 'The API key is wrong.');
    } else {
      serve(player, incoming, outgoing).catch((error: unknown) => sendFailure(outgoing, error));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: player.requests,
    assertDone: () => player.assertDone(),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

async function serve(
  player: ScriptPlayer,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const hangUp = new AbortController();
  outgoing.once('close', () => outgoing.writableEnded || hangUp.abort());
  const { model, request } = readOrRefuse(player, await text(incoming));
  const step = await player.answer(request, operation({ signal: hangUp.signal }));
  outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of chatEvents(request, completeResponse(model, request, step)))
    outgoing.write(event);
  outgoing.end();
}

function readOrRefuse(player: ScriptPlayer, body: string): ReturnType<typeof readChatRequest> {
  try {
    return readChatRequest(body);
  } catch (error) {
    throw player.refuse('invalid_request', `a request is invalid: ${messageOf(error)}`);
  }
}

function sendFailure(outgoing: ServerResponse, error: unknown): void {
  if (error instanceof PortFailure) {
    const code = error.code === 'context_overflow' ? 'context_length_exceeded' : error.code;
    sendError(outgoing, STATUS_BY_KIND[error.kind] ?? 500, code, error.message);
  } else {
    sendError(outgoing, 500, 'server_error', messageOf(error));
  }
}

function sendError(outgoing: ServerResponse, status: number, code: string, message: string): void {
  outgoing.writeHead(status, { 'content-type': 'application/json' });
  outgoing.end(JSON.stringify({ error: { code, message } }));
}
