import { once } from 'node:events';
import { eventFor } from '@tollgate/host/internal/callers';
import type { Caller, Followed } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import { refusalOf } from './errors.ts';
import type { Refusal } from './errors.ts';
import type { Exchange } from './exchange.ts';

const HEARTBEAT_INTERVAL_MS = 15_000;

/** One server-sent event. `data` is one line. */
export interface Frame {
  readonly id?: number;
  readonly event?: string;
  readonly data: string;
}

/** An event's id is its place in the journal, so a client can resume from it on any server. */
export const frameOf = (caller: Caller, { event, sequence }: Followed): Frame => ({
  id: sequence,
  data: JSON.stringify(eventFor(caller, event)),
});

/** What a response streams. It must end soon after the signal aborts. */
type Frames = (signal: AbortSignal) => AsyncIterable<Frame>;

/** The last frame of a stream that failed, unless its route has a protocol of its own. */
const errorFrame = ({ code, message }: Refusal): Frame => ({
  event: 'error',
  data: JSON.stringify({ error: { code, message } }),
});

function textOf({ id, event, data }: Frame): string {
  const idLine = id === undefined ? '' : `id: ${id}\n`;
  const eventLine = event === undefined ? '' : `event: ${event}\n`;
  return `${idLine}${eventLine}data: ${data}\n\n`;
}

/** The open responses of server-sent events. Ending one never touches the run that it shows. */
export class Streams {
  readonly #maxPerTenant: number;
  readonly #byTenant = new Map<string, Set<AbortController>>();
  #isClosed = false;

  constructor(maxPerTenant: number) {
    this.#maxPerTenant = maxPerTenant;
  }

  get size(): number {
    return [...this.#byTenant.values()].reduce((sum, open) => sum + open.size, 0);
  }

  /** Throws unless the caller can have another stream. */
  checkRoom(caller: Caller): void {
    if ((this.#byTenant.get(caller.tenant)?.size ?? 0) < this.#maxPerTenant) return;
    const message = `${this.#maxPerTenant} streams are open. Close one first.`;
    throw new TollgateError('too_many_streams', message);
  }

  /** Answers a request with a stream. A frame is pulled only once the client has room for it. */
  send(caller: Caller, exchange: Exchange, frames: Frames, failure = errorFrame): Response {
    this.checkRoom(caller);
    // These keep nginx, and an application's compression, from holding events back.
    exchange.headers['cache-control'] = 'no-store, no-transform';
    exchange.headers['x-accel-buffering'] = 'no';
    const ending = new AbortController();
    const { tenant, expiresAt = Infinity } = caller;
    return exchange.stream('text/event-stream', ending, async (body) => {
      const open = this.#byTenant.get(tenant) ?? new Set();
      this.#byTenant.set(tenant, open.add(ending));
      if (this.#isClosed) ending.abort();
      const heartbeat = setInterval(() => {
        if (Date.now() > expiresAt) ending.abort();
        else if (!body.writableNeedDrain) body.write(':\n\n');
      }, HEARTBEAT_INTERVAL_MS);

      const { signal } = ending;
      try {
        // A comment, to send the headers at once.
        body.write(':\n\n');
        for await (const frame of frames(signal)) {
          if (!body.write(textOf(frame))) await once(body, 'drain', { signal });
        }
      } catch (thrown) {
        if (!signal.aborted) body.write(textOf(failure(refusalOf(thrown, exchange))));
      } finally {
        clearInterval(heartbeat);
        open.delete(ending);
        if (open.size === 0) this.#byTenant.delete(tenant);
      }
    });
  }

  endAll(): void {
    for (const open of this.#byTenant.values()) for (const stream of open) stream.abort();
  }

  /** Ends those to come too, so that their clients reconnect elsewhere. */
  close(): void {
    this.#isClosed = true;
    this.endAll();
  }
}
