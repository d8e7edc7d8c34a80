import { consoleFiles } from '@tollgate/console/internal';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Routes } from './routes.ts';

/** An asset's name holds a digest of its content. */
const FOR_EVER = 'public, max-age=31536000, immutable';

async function sendFile(reply: FastifyReply, path: string, caching: string): Promise<unknown> {
  const file = (await consoleFiles()).find((candidate) => candidate.path === path);
  if (!file) return reply.callNotFound();
  return reply.type(file.contentType).header('cache-control', caching).send(file.text);
}

/** The console's files. They hold no data, so they need no token. */
export const consoleRoutes: Routes = (app) => {
  app.get('/', {
    config: { access: 'public' },
    schema: { hide: true },
    handler: (_request, reply) => sendFile(reply, 'index.html', 'no-cache'),
  });

  app.get('/assets/:name', {
    config: { access: 'public' },
    schema: { hide: true, params: z.object({ name: z.string() }) },
    handler: ({ params }, reply) => sendFile(reply, `assets/${params.name}`, FOR_EVER),
  });
};
