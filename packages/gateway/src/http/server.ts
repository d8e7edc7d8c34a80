import { randomUUID } from 'node:crypto';
import { HEADERS, LEASE_ID_PATTERN, ROUTES } from '@tollgate/adapter-infra/internal';
import {
  excessOfBody,
  inexactNumberIn,
  isLimit,
  protectNumbers,
  tooManyDigits,
} from '@tollgate/types/internal';
import { fastify, LogController } from 'fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Certificate } from '../configuration/listener.ts';
import type { Services } from '../services.ts';
import { Call } from './call.ts';
import type { RouteName } from './call.ts';
import { invalid, notFound, Refusal, refusalOf } from './refusal.ts';

const MAX_DELEGATION_BODY_BYTES = 64 * 1024;
const MAX_UPLOAD_MS = 300_000;

type Routes = typeof ROUTES;
type MaybeAsync<Value> = Value | Promise<Value>;

/** A handler for each of these routes, which is given a checked body. */
export type Handlers<Names extends RouteName = RouteName> = {
  readonly [Name in Names]: (
    body: z.output<Routes[Name]['request']>,
    call: Call,
  ) => MaybeAsync<z.input<Routes[Name]['reply']>>;
};

/** Takes lines of JSON. */
export interface LogStream {
  write(line: string): unknown;
}

function sendRefusal(reply: FastifyReply, { status, code, message, particulars }: Refusal): void {
  const { retryable = false, kind, retryAfter } = particulars;
  const error = { code, message, retryable, requestId: reply.request.id, kind };
  if (retryAfter !== undefined) reply.header('retry-after', retryAfter);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  reply.code(status).send(status === 200 ? { status: 'failed', error } : { error });
}

/** The message names the field, and not its value. */
function checked(schema: z.ZodType, body: unknown): unknown {
  const { success, data, error } = schema.safeParse(body);
  if (success) return data;
  const [issue] = error.issues;
  const field = z.core.toDotPath(issue?.path.slice(0, 1) ?? []);
  if (issue && isLimit(issue)) throw invalid(`${z.core.toDotPath(issue.path)}: ${issue.message}.`);
  throw invalid(field ? `${field} is missing or not valid.` : 'The body does not fit this route.');
}

/** To the router, one colon starts a variable and two are a colon. */
const patternOf = (path: string): string =>
  path.replaceAll(':', '::').replace('{leaseId}', `:leaseId(^${LEASE_ID_PATTERN})`);

/** A long number in a model's request is passed on as it came. Any other route would store it rounded. */
function readBodiesExactly(server: FastifyInstance): void {
  // Tool schemas and arguments may have keys such as `__proto__`, and nothing here merges a body.
  const parse = server.getDefaultJsonParser('ignore', 'ignore');
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, text, done) => {
      const excess = excessOfBody(text);
      if (excess) return done(invalid(excess));
      if (request.routeOptions.url === ROUTES.chat.path)
        return parse(request, protectNumbers(text), done);
      const inexact = inexactNumberIn(text);
      if (inexact === undefined) return parse(request, text, done);
      done(invalid(`The body holds ${tooManyDigits(inexact)}.`));
    },
  );
}

/** Serves every route of the table, each behind the access that the table gives it. */
export function createServer(
  services: Services,
  handlers: Handlers,
  { certificate, log }: { readonly certificate?: Certificate; readonly log?: LogStream },
): FastifyInstance {
  const { maxBodyBytes } = services.settings.limits;
  const server = fastify({
    https: certificate ?? null,
    logger: log ? { stream: log } : false,
    logController: new LogController({ disableRequestLogging: true }),
    requestTimeout: MAX_UPLOAD_MS,
    genReqId({ headers }) {
      const given = String(headers[HEADERS.requestId] ?? '');
      return /^[!-~]{1,600}$/.test(given) ? given : randomUUID();
    },
    frameworkErrors: (_error, _request, reply) =>
      sendRefusal(reply, invalid('The address cannot be read.')),
  });
  const calls = new WeakMap<FastifyRequest, Call>();

  readBodiesExactly(server);
  server.setNotFoundHandler((_request, reply) => sendRefusal(reply, notFound('No such route.')));
  server.setErrorHandler((error, request, reply) => {
    const expected = refusalOf(error);
    const refusal = expected ?? new Refusal(500, 'INTERNAL', 'The gateway failed; see its log.');
    const facts = { route: request.routeOptions.url, status: refusal.status, from: request.ip };
    if (expected) request.log.warn({ ...facts, code: refusal.code }, refusal.message);
    else request.log.error({ ...facts, err: error }, 'A request failed.');
    try {
      calls.get(request)?.audit(refusal.code);
    } catch (failure) {
      request.log.error({ err: failure }, 'The audit log cannot be written.');
    }
    sendRefusal(reply, refusal);
  });

  for (const name of Object.keys(ROUTES) as RouteName[]) {
    const { method, path, access, request: schema } = ROUTES[name];
    const handle = handlers[name] as (body: unknown, call: Call | undefined) => unknown;
    server.route({
      method,
      url: patternOf(path),
      bodyLimit: access === 'workload' ? MAX_DELEGATION_BODY_BYTES : maxBodyBytes,
      async onRequest(request, reply) {
        const call = new Call(name, services, request, reply);
        calls.set(request, call);
        await call.authenticate();
      },
      handler: async (request) => handle(checked(schema, request.body), calls.get(request)),
    });
  }
  return server;
}
