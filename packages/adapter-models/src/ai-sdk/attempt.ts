import type { OperationContext, PortFailure } from '@tollgate/ports';
import { within } from '@tollgate/ports/internal';
import { type StreamFault, streamFailure, type StreamLimits } from '../http/stream-failure.ts';
import { explain, type Mishap } from './failure.ts';
import type { AiSdkModel, StreamPart } from './specification.ts';

/** One call of `doStream`, within our limits. It ends on time even if the provider never does. */
export class Attempt {
  readonly #model: AiSdkModel;
  readonly #limits: StreamLimits;
  readonly #controller = new AbortController();
  /** A provider's raw events are the best measure of a response, but not all pass them on. */
  readonly #bytes = { raw: 0, parsed: 0 };
  #reject: (failure: PortFailure) => void = () => undefined;
  #reader: ReadableStreamDefaultReader<StreamPart> | undefined;
  #contentType = '';
  #inactivity: NodeJS.Timeout | undefined;

  constructor(model: AiSdkModel, limits: StreamLimits) {
    this.#model = model;
    this.#limits = limits;
  }

  /** Hands each part of the stream to `onPart`. Whatever that throws ends the attempt. */
  async run(
    operation: OperationContext,
    options: object,
    onPart: (part: StreamPart) => void,
  ): Promise<void> {
    const remainingMs = operation.remaining();
    const { requestTimeoutMs, inactivityTimeoutMs } = this.#limits;
    const overdue = remainingMs < requestTimeoutMs ? 'TIMEOUT' : 'request_timeout';
    const timeoutMs = Math.ceil(Math.min(remainingMs, requestTimeoutMs));
    this.#inactivity = setTimeout(() => {
      this.#failWith(this.#reader ? 'llm_stream_inactivity_timeout' : 'request_inactivity_timeout');
    }, inactivityTimeoutMs);
    const reading = new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#read(options, onPart).then(resolve, reject);
    });
    try {
      await within(reading, { timeoutMs, signal: operation.signal }, (cause) => {
        throw this.#failure(cause === 'abort' ? 'CANCELED' : overdue);
      });
    } catch (error) {
      this.#hangUp();
      throw error;
    } finally {
      clearTimeout(this.#inactivity);
    }
  }

  /** Why a stream that ended with no error held no whole response. */
  unfinished(): PortFailure {
    const isPage = this.#bytes.raw === 0 && /html|application\/json/.test(this.#contentType);
    return this.#failure(isPage ? 'response_not_a_stream' : 'stream_incomplete');
  }

  fail(failure: PortFailure): void {
    this.#reject(failure);
    this.#hangUp();
  }

  async #read(options: object, onPart: (part: StreamPart) => void): Promise<void> {
    const { signal } = this.#controller;
    const call = { ...options, includeRawChunks: true, abortSignal: signal };
    const reader = await this.#guard('calling', async () => {
      const { stream, response } = await this.#model.doStream(call as never);
      this.#contentType = response?.headers?.['content-type'] ?? '';
      return (stream as ReadableStream<StreamPart>).getReader();
    });
    this.#reader = reader;
    while (!signal.aborted) {
      const { done, value: part } = await this.#guard('reading', () => reader.read());
      if (done) return;
      if (part.type === 'error') {
        throw await explain(this.#model, this.#limits, { error: part.error, when: 'reported' });
      }
      if (!isKeepAlive(part) && this.#admit(part)) onPart(part);
    }
    this.#hangUp();
  }

  /** Counts a part against the limits, and says whether it is still wanted. */
  #admit(part: StreamPart): boolean {
    const measure = part.type === 'raw' ? 'raw' : 'parsed';
    this.#bytes[measure] += Buffer.byteLength(JSON.stringify(part));
    if (this.#bytes[measure] > this.#limits.maxResponseBytes) this.#failWith('response_too_large');
    if (this.#controller.signal.aborted) return false;
    this.#inactivity?.refresh();
    return true;
  }

  async #guard<T>(when: Mishap['when'], work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      // An attempt that was stopped has its outcome already.
      this.#controller.signal.throwIfAborted();
      throw await explain(this.#model, this.#limits, { error, when });
    }
  }

  #failWith(fault: StreamFault): void {
    this.fail(this.#failure(fault));
  }

  #failure(fault: StreamFault): PortFailure {
    return streamFailure(fault, { label: this.#model.provider }, this.#limits);
  }

  #hangUp(): void {
    this.#controller.abort();
    this.#reader?.cancel().catch(() => undefined);
  }
}

function isKeepAlive(part: StreamPart): boolean {
  const type = part.type === 'raw' ? part.rawValue?.type : part.type;
  return type === 'ping' || type === 'keepalive';
}
