import helmet from '@fastify/helmet';
import { TollgateError } from '@tollgate/types';
import { excessOfBody, inexactNumberIn, tooManyDigits } from '@tollgate/types/internal';
import { fastify, LogController } from 'fastify';
import type { FastifyInstance } from 'fastify';
import { serializerCompiler } from 'fastify-type-provider-zod';
import type { ServerOptions, Settings } from '../options.ts';
import { sendError, validatorCompiler } from './errors.ts';

const MAX_ID_CHARACTERS = 401;
const RECEIVE_TIMEOUT_MS = 60_000;
/** Frees what is held for a client that has stopped reading. A stream's heartbeat comes sooner. */
const SILENCE_TIMEOUT_MS = 120_000;

const NONE = ["'none'"];
const SELF = ["'self'"];

/** The console needs nothing from elsewhere, nothing inline, and no way to turn text into markup. */
const CONTENT_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  connectSrc: SELF,
  imgSrc: [...SELF, 'blob:'],
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  requireTrustedTypesFor: ["'script'"],
};

/** A body is JSON, and is refused if parsing would change one of its numbers. */
function readBodiesExactly(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, text, done) => {
      const excess = excessOfBody(text);
      if (excess) return done(new TollgateError('request_invalid', excess));
      const inexact = inexactNumberIn(text);
      if (inexact === undefined) return parse(request, text, done);
      done(new TollgateError('request_invalid', `The body holds ${tooManyDigits(inexact)}.`));
    },
  );
}

/** A Fastify application with no routes yet: its limits, its headers and its one kind of error. */
export async function createApp(
  { limits, logLevel }: Settings,
  log: NonNullable<ServerOptions['log']>,
): Promise<FastifyInstance> {
  const app = fastify({
    logger: { level: logLevel, stream: log },
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: limits.maxBodyBytes,
    requestTimeout: RECEIVE_TIMEOUT_MS,
    connectionTimeout: SILENCE_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_ID_CHARACTERS },
    exposeHeadRoutes: false,
    return503OnClosing: false,
    forceCloseConnections: true,
    frameworkErrors: sendError,
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendError);
  readBodiesExactly(app);
  app.setNotFoundHandler(() => {
    throw new TollgateError('route_not_found', 'There is no such route. See /openapi.json.');
  });
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_POLICY },
    // That is for whatever ends TLS in front of this server to decide.
    strictTransportSecurity: false,
  });
  app.addHook('onRequest', async (_request, reply) => {
    reply.header('cache-control', 'no-store');
  });
  return app;
}
