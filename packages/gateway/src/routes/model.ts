import { once } from 'node:events';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { capabilities } from '@tollgate/adapter-infra/internal';
import type { Call } from '../http/call.ts';
import { whileWanted } from '../http/lifetime.ts';
import { notFound, Refusal } from '../http/refusal.ts';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';

/** Passes the provider's bytes on as they come, no faster than the client reads them. */
async function relay(
  call: Call,
  events: AsyncIterable<Buffer>,
  signal: AbortSignal,
): Promise<void> {
  const { response } = call;
  const { socket } = response.req;
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  try {
    for await (const chunk of events) {
      // Held for this turn of the event loop, so that the last piece and the end are one packet.
      socket.cork();
      setImmediate(() => socket.uncork());
      if (!response.write(chunk)) await once(response, 'drain', { signal });
    }
    response.end();
  } catch {
    // The status has been sent, and perhaps half an event, so only a broken connection tells the truth.
    response.destroy();
    call.auditFailure(signal.reason instanceof Refusal ? signal.reason.code : 'stream_incomplete');
  }
}

/** Model calls, sent on with the provider's key. */
export function modelRoutes({ models }: Services): Handlers<'chat'> {
  return {
    async chat(request, call) {
      const { model } = request;
      call.require({ model }, capabilities.model(model));
      const upstream = models.get(model);
      if (!upstream) throw notFound('No such model.');
      call.audit();
      await whileWanted(call, async (operation) =>
        relay(call, await upstream.stream(operation, request), operation.signal),
      );
      return RESPONSE_ALREADY_SENT;
    },
  };
}
