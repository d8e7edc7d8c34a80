import '@tollgate/types/internal/bundled-require';
import type { HttpBindings } from '@hono/node-server';
import { Audits, Executions } from '@tollgate/host/internal/callers';
import { messageOf, OptionError, processRedactor } from '@tollgate/types/internal';
import { pino } from 'pino';
import { authenticator, generateToken } from './access/authenticate.ts';
import { guard } from './access/guard.ts';
import { createApp } from './http/app.ts';
import type { App } from './http/app.ts';
import { SILENCE_TIMEOUT_MS } from './http/exchange.ts';
import { Metrics } from './http/metrics.ts';
import { Streams } from './http/streams.ts';
import { checkTenantsApart, hasSeveralTenants, parseSettings } from './options.ts';
import type { HandlerOptions } from './options.ts';
import { ALL_ROUTES } from './routes/all.ts';
import { lazyProxy } from './routes/mcp.ts';

/** The API and the console, with no socket of their own. */
export interface Handler {
  /** `env` is what `@hono/node-server` gives an application, and tells the client's address. */
  readonly fetch: (request: Request, env?: unknown) => Promise<Response>;
  /** Set if no `tokens` and no `jwt` were given. It has all roles but `erase` and `operate`. */
  readonly generatedToken?: string;
  /** Takes no more executions, drains the runtime, and ends the streams. The caller closes the rest. */
  close(): Promise<void>;
}

/** All of the server but its port. */
export function openApp(options: HandlerOptions): Omit<Handler, 'fetch'> & { readonly app: App } {
  const {
    runtime,
    engine,
    automations,
    backups,
    log: out = process.stderr,
    secrets = [],
    ...given
  } = options;
  const settings = parseSettings(given);
  if (!runtime.hasJournal) {
    const problem =
      'it has no journal, so a restart would lose all that the server has accepted. Give it sqliteJournal(path), or memoryJournal() in a test.';
    throw new OptionError('options_invalid', ['runtime'], problem);
  }
  checkTenantsApart(settings, runtime);
  const { basePath, limits, jwt, logLevel: level } = settings;
  const generated = settings.tokens.length === 0 && !jwt ? generateToken() : undefined;
  const tokens = generated ? [generated] : settings.tokens;

  const redactor = processRedactor([...secrets, ...tokens.map(({ token }) => token)]);
  const log = pino({ level }, { write: (line) => void out.write(redactor.redact(line)) });
  const authenticate = authenticator({ tokens, jwt }, automations);
  const streams = new Streams(limits.maxOpenStreams);
  const metrics = new Metrics(streams, runtime);
  const executions = new Executions({
    runtime,
    engine,
    maxConcurrentRuns: limits.maxConcurrentRuns,
    onSubmitted: () => metrics.submissions.inc(),
    onAnswered: (kind) => metrics.answers.inc({ kind }),
    onWakeFailed: (error, sessionId) =>
      log.warn({ sessionId }, `The engine could not be woken. ${messageOf(error)}`),
  });
  const proxy = lazyProxy({
    ...settings.proxy,
    runtime,
    redactor,
    hasTenants: hasSeveralTenants(settings),
  });
  const audits = new Audits(runtime);
  const app = createApp(ALL_ROUTES, {
    maxBodyBytes: limits.maxBodyBytes,
    guard: guard(authenticate, limits.maxRequestsPerMinute),
    services: { runtime, redactor, executions, audits, backups, proxy, streams, metrics, basePath },
    log,
  });

  return {
    app,
    generatedToken: generated?.token,
    async close() {
      executions.isDraining = true;
      await runtime.drain();
      streams.close();
    },
  };
}

/** Serves a runtime as a function from `Request` to `Response`, for an application to mount. */
export function createHandler(options: HandlerOptions): Handler {
  const { app, ...handler } = openApp(options);
  return {
    ...handler,
    async fetch(request, env) {
      const { incoming, outgoing } = (env ?? {}) as Partial<HttpBindings>;
      // The application's server may wait for ever on a client that has stopped reading.
      outgoing?.setTimeout(SILENCE_TIMEOUT_MS, () => outgoing.destroy());
      return app.fetch(request, { socket: incoming?.socket });
    },
  };
}
