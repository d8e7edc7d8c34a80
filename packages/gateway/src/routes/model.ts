import { finished } from 'node:stream/promises';
import { capabilities } from '@tollgate/adapter-infra/internal';
import { whileWanted } from '../http/lifetime.ts';
import { notFound, Refusal } from '../http/refusal.ts';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';

/** Passes the provider's bytes on as they come, no faster than the client reads them. */
function relayed(events: AsyncIterable<Buffer>): Response {
  const pieces = events[Symbol.asyncIterator]();
  async function pull(stream: ReadableStreamDefaultController<Buffer>): Promise<void> {
    // After a failure the stream stays open until its connection is cut, and so never seems whole.
    const piece = await pieces.next().catch(() => undefined);
    if (piece?.done) stream.close();
    else if (piece) stream.enqueue(piece.value);
  }
  const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store' };
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { headers });
}

/** Model calls, sent on with the provider's key. */
export function modelRoutes({ models }: Services): Handlers<'chat'> {
  return {
    chat(request, call) {
      const { model } = request;
      call.require({ model }, capabilities.model(model));
      const upstream = models.get(model);
      if (!upstream) throw notFound('No such model.');
      call.audit();
      // The response is given at its first byte, and the call is watched until its last.
      return new Promise<Response>((respond, refuse) => {
        whileWanted(call, async (operation) => {
          const events = await upstream.stream(operation, request);
          respond(relayed(events));
          await finished(events).catch(() => {
            const reason: unknown = operation.signal.reason;
            call.breakOff(reason instanceof Refusal ? reason.code : 'stream_incomplete');
          });
        }).catch(refuse);
      });
    },
  };
}
