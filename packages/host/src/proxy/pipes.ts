import { isUtf8 } from 'node:buffer';
import { isSpecType, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { JSONRPCMessage, RequestId, Transport } from '@modelcontextprotocol/server';
import { within } from '@tollgate/ports/internal';
import {
  excessOfBody,
  isJsonObject,
  parseJson,
  protectNumbers,
  restoreNumbers,
} from '@tollgate/types/internal';
import pDefer from 'p-defer';
import type { DeferredPromise } from 'p-defer';
import { GRACE_MS } from './calls.ts';

const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
const LINE_FEED = 0x0a;

/** A process's standard input and output. */
export interface Pipes {
  readonly stdin: NodeJS.ReadableStream;
  readonly stdout: { write(text: string, done: (error?: Error | null) => void): unknown };
}

/**
 * MCP on standard input and output. The SDK's own transport rounds long numbers, leaves a malformed
 * message unanswered, and does not say whether a response was written.
 */
export class PipeTransport implements Transport {
  onclose?: Transport['onclose'];
  onmessage?: Transport['onmessage'];
  /** Resolves once the client has gone. */
  readonly ended: Promise<void>;
  readonly #pipes: Pipes;
  readonly #ending = pDefer<undefined>();
  /** Each says whether the response to its request was written. */
  readonly #unanswered = new Map<RequestId, DeferredPromise<boolean>>();
  #line: Buffer[] = [];
  #lineBytes = 0;
  #hasEnded = false;

  constructor(pipes: Pipes) {
    this.#pipes = pipes;
    this.ended = this.#ending.promise;
  }

  async start(): Promise<void> {
    const { stdin } = this.#pipes;
    stdin.on('data', this.#receive).on('error', this.#end);
    stdin.on('end', () => {
      this.#receive('\n');
      this.#end();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const isWritten = await this.#write(message);
    // A client that has closed its end may well be throwing away what it reads.
    if (!('method' in message)) this.#settle(message.id, isWritten && !this.#hasEnded);
  }

  async written(id: RequestId): Promise<boolean> {
    return this.#unanswered.get(id)?.promise ?? false;
  }

  /** Takes no more requests, and gives those that are under way a moment to be answered. */
  async finish(): Promise<void> {
    this.#pipes.stdin.off('data', this.#receive).pause();
    const answers = [...this.#unanswered.values()].map(({ promise }) => promise);
    await within(Promise.all(answers), { timeoutMs: GRACE_MS });
  }

  async close(): Promise<void> {
    for (const id of this.#unanswered.keys()) this.#settle(id, false);
    this.onclose?.();
  }

  readonly #end = (): void => {
    this.#hasEnded = true;
    this.#ending.resolve();
  };

  readonly #receive = (given: Buffer | string): void => {
    let chunk = typeof given === 'string' ? Buffer.from(given) : given;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      this.#add(chunk.subarray(0, end));
      if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#take(Buffer.concat(this.#line));
      else
        this.#refuse(
          ProtocolErrorCode.InvalidRequest,
          `The line is larger than ${MAX_MESSAGE_BYTES} bytes.`,
        );
      [this.#line, this.#lineBytes, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    this.#add(chunk);
  };

  #add(part: Buffer): void {
    this.#lineBytes += part.length;
    if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#line.push(part);
  }

  #take(line: Buffer): void {
    if (!isUtf8(line)) return this.#refuse(ProtocolErrorCode.ParseError, 'The line is not UTF-8.');
    const text = line.toString().trim();
    if (text === '') return;
    const message: unknown = parseJson(protectNumbers(text));
    if (message === undefined)
      return this.#refuse(ProtocolErrorCode.ParseError, 'The line is not JSON.');
    const id = isJsonObject(message) && 'method' in message ? message.id : undefined;
    const excess = excessOfBody(text);
    if (excess !== undefined || !isSpecType.JSONRPCMessage(message))
      return this.#refuse(
        ProtocolErrorCode.InvalidRequest,
        excess ?? 'The line is not one JSON-RPC 2.0 message.',
        id,
      );
    if ('method' in message) {
      const { method, params } = message;
      if (method === 'notifications/cancelled') this.#settle(params?.requestId as RequestId, false);
      // A subscription is answered only as the connection closes.
      else if ('id' in message && method !== 'subscriptions/listen')
        this.#unanswered.set(message.id, pDefer());
    }
    this.onmessage?.(message);
  }

  #refuse(code: number, problem: string, id?: unknown): void {
    const error = { code, message: `${problem} Nothing has run.` };
    const isId = typeof id === 'string' || typeof id === 'number';
    void this.#write({ jsonrpc: '2.0', id: isId ? id : null, error });
  }

  #write(message: object): Promise<boolean> {
    return new Promise((resolve) => {
      this.#pipes.stdout.write(`${restoreNumbers(JSON.stringify(message))}\n`, (error) => {
        if (error) this.#end();
        resolve(!error);
      });
    });
  }

  #settle(id: RequestId | undefined, isWritten: boolean): void {
    if (id === undefined) return;
    this.#unanswered.get(id)?.resolve(isWritten);
    this.#unanswered.delete(id);
  }
}
