import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { createHandler } from '../src/index.ts';

/** Serves the handler under `/shop/agent`, in an application with routes and middleware of its own. */
export async function mounted(options) {
  const handler = createHandler({ ...options, basePath: '/shop/agent' });
  const app = new Hono()
    .use(async (context, next) => {
      await next();
      context.res.headers.set('x-shop', 'yes');
    })
    .get('/v1/me', (context) => context.text('The shop'))
    .mount('/shop/agent', handler.fetch, { replaceRequest: false });
  const server = serve({
    fetch: app.fetch,
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/shop/agent`,
    async close() {
      await handler.close();
      server.close();
    },
  };
}
