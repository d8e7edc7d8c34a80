import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import type { CallToolRequestParams, Transport } from '@modelcontextprotocol/client';
import { MAX_TIMER_MS, within } from '@tollgate/ports/internal';
import { clip } from '@tollgate/toolset/internal';
import { messageOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { printable } from './printable.ts';
import type { ResolvedServer } from './settings/resolve.ts';
import { NOT_SERVED } from './tools/refusal.ts';
import { CallResult } from './tools/result.ts';
import { httpTransport } from './transport/http.ts';
import { ProcessTransport } from './transport/stdio.ts';

const MAX_PAGES = 1000;
const MAX_TOOLS = 10_000;
const MAX_REASON_CHARACTERS = 500;
const MAX_LOG_LINES = 20;

/** The SDK's own schema would refuse a whole list for one faulty tool. */
const Page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

function adviceFor(status: number): string {
  if (status === 401 || status === 403) return '; check the credentials under "headers"';
  if (status === 404 || status === 405) return '; check "url", and whether it needs "type": "sse"';
  return '';
}

/** One life of a server's process, or one HTTP session. Its waits end by their signals alone. */
export class Session {
  readonly #server: ResolvedServer;
  readonly #client = new Client({ name: 'tollgate', version: '1' });
  readonly #transport: Transport;
  readonly #calls = new Set<Promise<CallResult>>();
  #closing: Promise<void> | undefined;

  constructor(server: ResolvedServer) {
    const { target } = server;
    this.#server = server;
    this.#transport =
      target.kind === 'stdio' ? new ProcessTransport(target) : httpTransport(target);
    this.#client.fallbackRequestHandler = () =>
      Promise.reject(new ProtocolError(ProtocolErrorCode.MethodNotFound, NOT_SERVED));
  }

  async open(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    // Parts of the SDK's handshake heed no signal.
    const connecting = this.#client.connect(this.#transport, { timeout: MAX_TIMER_MS });
    await within(connecting, { signal });
    signal.throwIfAborted();
  }

  /** Every page of the server's tools, unchecked. */
  async list(signal: AbortSignal): Promise<unknown[]> {
    if (!this.#client.getServerCapabilities()?.tools) return [];
    let tools: unknown[] = [];
    let cursor: string | undefined;
    for (let count = 0; count < MAX_PAGES && tools.length <= MAX_TOOLS; count++) {
      const request = { method: 'tools/list', params: { cursor } };
      const page = await this.#client.request(request, Page, { signal, timeout: MAX_TIMER_MS });
      tools = tools.concat(page.tools);
      if (!page.nextCursor) return tools;
      cursor = page.nextCursor;
    }
    throw new Error(`its list of tools goes on past ${MAX_PAGES} pages or ${MAX_TOOLS} tools`);
  }

  call(params: CallToolRequestParams, signal: AbortSignal): Promise<CallResult> {
    const request = { method: 'tools/call', params };
    const call = this.#client.request(request, CallResult, { signal, timeout: MAX_TIMER_MS });
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** Resolves once the calls that are under way have ended. */
  async drained(): Promise<void> {
    await Promise.allSettled(this.#calls);
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#transport.close());
  }

  /** What went wrong, fit to print and to record. */
  explain(error: unknown): string {
    const ending = this.#transport instanceof ProcessTransport && this.#transport.ending;
    if (ending) return ending;
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    const reason = this.#quote(messageOf(error) + cause).replace(/\s+/g, ' ');
    return error instanceof SdkHttpError
      ? `it answered HTTP ${error.status} (${reason})${adviceFor(error.status)}`
      : reason.replace(/\.$/, '');
  }

  /** The end of a program's standard error, fit to print. */
  lastWords(): string {
    if (!(this.#transport instanceof ProcessTransport)) return '';
    const lines = this.#transport.log.split('\n').filter((line) => line.trim());
    return lines
      .slice(-MAX_LOG_LINES)
      .map((line) => `  ${this.#quote(line)}`)
      .join('\n');
  }

  #quote(text: string): string {
    const { redactor } = this.#server;
    // Making text printable can change a secret, and can also join one that colours had split.
    return clip(redactor.redactAll(printable(redactor.redact(text))), MAX_REASON_CHARACTERS);
  }
}
