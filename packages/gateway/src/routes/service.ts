import { Audience, ROUTES } from '@tollgate/adapter-infra/internal';
import type { Handlers } from '../http/app.ts';
import type { Services } from '../services.ts';

/** What anyone may ask. */
export function serviceRoutes({ store }: Services): Handlers<'live' | 'ready' | 'discovery'> {
  const routes = Object.entries(ROUTES).map(
    ([name, { method, path }]) => [name, `${method} ${path}`] as const,
  );
  return {
    live: () => ({ status: 'ok' }),

    ready() {
      try {
        store.database.rows('SELECT 1 FROM signing_key');
        return { status: 'ok' };
      } catch {
        return Response.json({ status: 'not_ready' }, { status: 503 });
      }
    },

    discovery: () => ({
      service: 'tollgate-gateway',
      protocolVersion: 1,
      audiences: Audience.options,
      routes: Object.fromEntries(routes),
    }),
  };
}
