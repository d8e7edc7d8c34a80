import rateLimit, { normalizeIP } from '@fastify/rate-limit';
import { TollgateError } from '@tollgate/types';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Authenticate } from './authenticate.ts';
import { actingAs, requireRole } from './caller.ts';
import type { Access, Caller } from './caller.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Every route must say who may use it. */
    access?: Access;
  }
  interface FastifyRequest {
    /** Set on every route that is not public. */
    caller: Caller;
  }
}

/**
 * How many minutes the wall clock has been moved since this process began. The limiter's windows go
 * by that clock, so one that began before it was set back would lock a caller out for as long.
 */
const minutesStepped = (): number =>
  Math.round((Date.now() - performance.timeOrigin - performance.now()) / 60_000);

/** Puts authentication, the rate limit and roles before every route, and before any body is read. */
export async function guard(
  app: FastifyInstance,
  authenticate: Authenticate,
  maxRequestsPerMinute: number,
): Promise<void> {
  await app.register(rateLimit, { global: false });
  const window = { max: maxRequestsPerMinute, timeWindow: 60_000 };
  const byAddress = app.createRateLimit({
    ...window,
    keyGenerator: ({ ip }) => `${minutesStepped()}:${normalizeIP(ip)}`,
  });
  const byCaller = app.createRateLimit({
    ...window,
    keyGenerator: ({ caller }) => `${minutesStepped()}:${caller.tenant}:${caller.id}`,
  });

  async function count(
    limiter: typeof byCaller,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<void> {
    const use = await limiter(request);
    if (use.isAllowed || !use.isExceeded) return;
    reply.header('retry-after', use.ttlInSeconds);
    const message = `The limit is ${use.max} requests a minute. Try again in ${use.ttlInSeconds} s.`;
    throw new TollgateError('rate_limited', message);
  }

  app.decorateRequest('caller');
  app.addHook('onRoute', ({ url, config }) => {
    if (!config?.access) throw new Error(`The route ${url} does not say who may use it.`);
  });
  app.addHook('onRequest', async (request, reply) => {
    const { access = 'authenticated' } = request.routeOptions.config;
    if (access === 'public' || request.is404) return;
    try {
      request.caller = await authenticate(request.headers.authorization);
    } catch (error) {
      await count(byAddress, request, reply);
      throw error;
    }
    await count(byCaller, request, reply);
    if (access === 'authenticated') return;
    requireRole(request.caller, access);
    request.caller = actingAs(request.caller, access);
  });
}
