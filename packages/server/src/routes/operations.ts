import { z } from 'zod';
import type { Routes } from './routes.ts';
import { list } from './shapes.ts';

const Healthy = z.object({ status: z.literal('ok') });
const Me = z.object({
  id: z.string(),
  tenant: z.string(),
  roles: list(z.string()),
  oneOfSeveral: z.literal(true).optional().describe('The server has other callers too.'),
});
const TEXT = { description: 'Prometheus text.', content: { 'text/plain': { schema: z.string() } } };

/** What operators and tools ask of the server itself. */
export const operationRoutes: Routes = (app, { runtime, executions, metrics }) => {
  app.get('/v1/me', {
    config: { access: 'authenticated' },
    schema: { summary: 'Whom the token stands for', response: { 200: Me } },
    handler: async ({ caller }) => ({ ...caller, oneOfSeveral: !caller.isAlone || undefined }),
  });

  app.get('/livez', {
    exposeHeadRoute: true,
    config: { access: 'public' },
    schema: { summary: 'Whether the process answers', response: { 200: Healthy } },
    handler: async () => ({ status: 'ok' }) as const,
  });

  app.get('/readyz', {
    exposeHeadRoute: true,
    config: { access: 'public' },
    schema: {
      summary: 'Whether it takes work, and can read its journal',
      response: { 200: Healthy },
    },
    async handler() {
      executions.checkOpen();
      await runtime.sessions({ limit: 1 });
      return { status: 'ok' } as const;
    },
  });

  app.get('/metrics', {
    config: { access: ['monitor'] },
    schema: { summary: "This process's metrics, over all tenants", response: { 200: TEXT } },
    handler: async (_request, reply) =>
      reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  });

  app.get('/openapi.json', {
    config: { access: 'public' },
    schema: { hide: true },
    handler: async () => app.swagger(),
  });
};
