import { listen } from '@tollgate/adapter-local/internal/listen';
import { TollgateError } from '@tollgate/types';
import { openApp } from './handler.ts';
import { RECEIVE_TIMEOUT_MS, SILENCE_TIMEOUT_MS } from './http/exchange.ts';
import { listenerOf } from './mount.ts';
import { parseAddress } from './options.ts';
import type { ServerOptions } from './options.ts';

const TIMEOUTS = {
  receiveTimeoutMs: RECEIVE_TIMEOUT_MS,
  silenceTimeoutMs: SILENCE_TIMEOUT_MS,
  closingGraceMs: 5000,
};

/** A server that is listening. */
export interface Server {
  readonly url: string;
  /** Set if it was given no way to know its callers. It has all roles but `erase` and `operate`. */
  readonly generatedToken?: string;
  /** Takes no more executions, drains the runtime, and stops listening. The caller closes the rest. */
  close(): Promise<void>;
}

/** Serves a runtime over HTTP. All that matters is in the journal, so several may share one. */
export async function startServer({ host, port, ...options }: ServerOptions): Promise<Server> {
  const address = parseAddress({ host, port });
  const { app, ...handler } = openApp(options);
  const handle = listenerOf(app, (direct) => {
    const { incoming } = direct;
    return { socket: incoming.socket, context: incoming, direct };
  });
  const listener = await listen(handle, { ...address, ...TIMEOUTS }).catch((cause: unknown) => {
    const { code = 'unknown' } = cause as NodeJS.ErrnoException;
    const message = `Cannot listen on ${address.host}, port ${address.port} (${code}); choose another address or port.`;
    throw new TollgateError('configuration_invalid', message, { cause });
  });
  handler.start();
  return {
    url: listener.url,
    generatedToken: handler.generatedToken,
    async close() {
      await handler.close();
      await listener.close();
    },
  };
}
