import type { EventEmitter } from 'node:events';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { TollgateError } from '@tollgate/types';
import type { FastifyInstance } from 'fastify';
import type { Settings } from '../options.ts';

const CLOSING_GRACE_MS = 5000;
const CLOSING_POLL_MS = 10;
/** Node's default of 511 drops connections when a fleet of clients returns after a restart. */
const MAX_PENDING_CONNECTIONS = 4096;

/** An open port. Closing it gives the responses under way a few seconds. */
interface Listener {
  readonly url: string;
  close(): Promise<void>;
}

export async function listen(app: FastifyInstance, { host, port }: Settings): Promise<Listener> {
  // Node would wait for a connection that a client has opened ahead of need, and never used.
  let unanswered = 0;
  app.addHook('onRequest', async ({ socket }, { raw }) => {
    if (raw.closed || socket.destroyed) return;
    // A response that is queued behind another on its connection is never closed.
    const closers: EventEmitter[] = [raw, socket];
    const close = (): void => {
      if (closers.length > 0) unanswered--;
      for (const closer of closers.splice(0)) closer.off('close', close);
    };
    unanswered++;
    for (const closer of closers) closer.once('close', close);
  });
  await app.ready();
  try {
    await app.listen({ host, port, backlog: MAX_PENDING_CONNECTIONS });
  } catch (cause) {
    const { code = 'unknown' } = cause as NodeJS.ErrnoException;
    const message = `Cannot listen on ${host}, port ${port} (${code}); choose another address or port.`;
    throw new TollgateError('configuration_invalid', message, { cause });
  }
  const { address, family, port: chosen } = app.server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${chosen}`,
    async close() {
      const deadline = performance.now() + CLOSING_GRACE_MS;
      while (unanswered > 0 && performance.now() < deadline) await sleep(CLOSING_POLL_MS);
      await app.close();
    },
  };
}
