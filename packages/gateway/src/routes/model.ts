import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { capabilities } from '@tollgate/adapter-infra/internal';
import { whileWanted } from '../http/lifetime.ts';
import { notFound, Refusal } from '../http/refusal.ts';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';

/** Model calls, sent on with the provider's key. */
export function modelRoutes({ models }: Services): Handlers<'chat'> {
  return {
    async chat(request, call) {
      const { model } = request;
      call.require({ model }, capabilities.model(model));
      const upstream = models.get(model);
      if (!upstream) throw notFound('No such model.');
      call.audit();
      await whileWanted(call, async (operation) => {
        const { signal } = operation;
        const events = await upstream.stream(operation, request);
        await call.connection.relay(events, signal).catch(() => {
          call.auditFailure(
            signal.reason instanceof Refusal ? signal.reason.code : 'stream_incomplete',
          );
        });
      });
      return RESPONSE_ALREADY_SENT;
    },
  };
}
