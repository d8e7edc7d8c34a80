import { randomUUID } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import type { HttpBindings } from '@hono/node-server';
import { LEASE_ID_PATTERN, ROUTES } from '@tollgate/adapter-infra/internal';
import { readJsonBody } from '@tollgate/ports/internal';
import { isLimit } from '@tollgate/types/internal';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Services } from '../services.ts';
import { Call, requestIdOf } from './call.ts';
import type { RouteName } from './call.ts';
import { invalid, notFound, refuseBody, responseOf } from './refusal.ts';

const MAX_DELEGATION_BODY_BYTES = 64 * 1024;

type Routes = typeof ROUTES;
type MaybeAsync<Value> = Value | Promise<Value>;

/** A handler for each of these routes. It is given a checked body, and its reply is sent as JSON. */
export type Handlers<Names extends RouteName = RouteName> = {
  readonly [Name in Names]: (
    body: z.output<Routes[Name]['request']>,
    call: Call,
  ) => MaybeAsync<z.input<Routes[Name]['reply']> | Response>;
};

/** The message names the field, and not its value. */
function checked(schema: z.ZodType, body: unknown): unknown {
  const { success, data, error } = schema.safeParse(body);
  if (success) return data;
  const [issue] = error.issues;
  const field = z.core.toDotPath(issue?.path.slice(0, 1) ?? []);
  if (issue && isLimit(issue)) throw invalid(`${z.core.toDotPath(issue.path)}: ${issue.message}.`);
  throw invalid(field ? `${field} is missing or not valid.` : 'The body does not fit this route.');
}

/** A variable takes a whole segment of a path, so this one takes the `:verb` after a lease's id too. */
const patternOf = (path: string): string =>
  path.replace(/\{leaseId\}(:\w+)?/, `:lease{${LEASE_ID_PATTERN}$1}`);

/**
 * Serves every route of the table, each behind the access that the table gives it. Bodies pass by
 * Node's own streams, since its Web streams would add a third to the work of relaying a model call.
 */
export function createListener(
  services: Services,
  handlers: Handlers,
): ReturnType<typeof getRequestListener> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.notFound(({ req }) => responseOf(notFound('No such route.'), requestIdOf(req.raw)));

  for (const name of Object.keys(ROUTES) as RouteName[]) {
    const { method, path, access, request: schema } = ROUTES[name];
    const handle = handlers[name] as (body: unknown, call: Call) => unknown;
    const maxBytes =
      access === 'workload' ? MAX_DELEGATION_BODY_BYTES : services.settings.limits.maxBodyBytes;
    // A long number in a model's request is passed on as it came. Any other route would store it.
    const reading = { keepsLongNumbers: name === 'chat' };

    app.on(method, patternOf(path), async ({ req, env }) => {
      const call = new Call(name, services, req, env.outgoing);
      try {
        await call.authenticate();
        // A reader that stops early must leave the connection open for the refusal.
        const chunks = env.incoming.iterator({ destroyOnReturn: false });
        const sent = { headers: req.raw.headers, body: chunks };
        const body =
          method === 'GET'
            ? undefined
            : await readJsonBody(sent, maxBytes, reading).catch(refuseBody);
        const reply = await handle(checked(schema, body), call);
        return reply instanceof Response ? reply : Response.json(reply);
      } catch (error) {
        return call.refuse(error);
      }
    });
  }
  return getRequestListener(app.fetch, {
    // For HTTP/1.0, in which a load balancer's probe may name no host.
    hostname: 'localhost',
    overrideGlobalObjects: false,
    errorHandler: () => responseOf(invalid('The address cannot be read.'), randomUUID()),
  });
}
