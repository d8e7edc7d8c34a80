import { processRedactor } from '@tollgate/types/internal';
import { OptionError } from '@tollgate/types/internal';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { authenticator, generateToken } from './access/authenticate.ts';
import { guard } from './access/guard.ts';
import { Executions } from './executions/executions.ts';
import { RunLimit } from './executions/run-limit.ts';
import { createApp } from './http/app.ts';
import { listen } from './http/listen.ts';
import { observe } from './http/metrics.ts';
import { describeRoutes } from './http/openapi.ts';
import { Streams } from './http/streams.ts';
import { checkTenantsApart, parseSettings } from './options.ts';
import type { ServerOptions } from './options.ts';
import { ALL_ROUTES } from './routes/all.ts';

/** A server that is listening. */
export interface Server {
  readonly url: string;
  /** Set if no `tokens` and no `jwt` were given. It has every role, until the server stops. */
  readonly generatedToken?: string;
  /** Takes no more executions, drains the runtime, and stops listening. The caller closes the rest. */
  close(): Promise<void>;
}

/** Serves a runtime over HTTP. All that matters is in the journal, so several may share one. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { runtime, engine, automations, log = process.stderr, secrets = [], ...given } = options;
  const settings = parseSettings(given);
  if (!runtime.hasJournal) {
    const problem =
      'it has no journal, so a restart would lose all that the server has accepted. Give it sqliteJournal(path), or memoryJournal() in a test.';
    throw new OptionError('options_invalid', ['runtime'], problem);
  }
  checkTenantsApart(settings, runtime);
  const { limits, jwt } = settings;
  const generated = settings.tokens.length === 0 && !jwt ? generateToken() : undefined;
  const tokens = generated ? [generated] : settings.tokens;

  const redactor = processRedactor([...secrets, ...tokens.map(({ token }) => token)]);
  const app = await createApp(settings, { write: (line) => log.write(redactor.redact(line)) });
  const authenticate = authenticator({ tokens, jwt }, automations !== undefined);
  await guard(app, authenticate, limits.maxRequestsPerMinute);
  await describeRoutes(app);
  const streams = new Streams(limits.maxOpenStreams);
  const metrics = observe(app, streams);
  const limit = new RunLimit(runtime, limits.maxConcurrentRuns);
  const executions = new Executions({ runtime, engine, limit, metrics, log: app.log });
  const services = { runtime, automations, executions, streams, metrics };
  for (const addRoutes of ALL_ROUTES) addRoutes(app.withTypeProvider<ZodTypeProvider>(), services);

  const listener = await listen(app, settings);
  return {
    url: listener.url,
    generatedToken: generated?.token,
    async close() {
      executions.isDraining = true;
      await runtime.drain();
      streams.close();
      await listener.close();
    },
  };
}
