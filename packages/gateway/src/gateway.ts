import '@tollgate/types/internal/bundled-require';
import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import { listen } from '@tollgate/adapter-local/internal/listen';
import { processRedactor, secretsNamedBy } from '@tollgate/types/internal';
import { pino } from 'pino';
import { Principals } from './access/principals.ts';
import { Rights } from './access/rights.ts';
import { Tokens } from './access/tokens.ts';
import { certificateOf } from './configuration/listener.ts';
import { databaseFileOf, loadConfiguration } from './configuration/load.ts';
import type { Configuration, Environment, GatewayLocation } from './configuration/load.ts';
import { openWorkspaces } from './configuration/workspaces.ts';
import { createListener } from './http/app.ts';
import { startRetention } from './retention.ts';
import { contextRoutes } from './routes/context.ts';
import { delegationRoutes } from './routes/delegations.ts';
import { modelRoutes } from './routes/model.ts';
import { serviceRoutes } from './routes/service.ts';
import { workspaceRoutes } from './routes/workspace.ts';
import type { Services } from './services.ts';
import { Store } from './store/store.ts';
import { Upstream } from './upstream.ts';

const TIMEOUTS = { receiveTimeoutMs: 300_000, closingGraceMs: 10_000 };

/** How to start a gateway. */
export interface GatewayOptions extends GatewayLocation {
  /** Where its secrets are. Defaults to this process's environment. */
  readonly env?: Environment;
  /** Takes its log, as lines of JSON. Without it nothing is logged. */
  readonly log?: { write(line: string): unknown };
}

interface TimedOptions extends GatewayOptions {
  /** The clock of leases and tokens, in Unix milliseconds. */
  readonly now: () => number;
}

/** A gateway that is listening. */
export interface Gateway {
  readonly url: string;
  /** Takes no more requests, gives those in progress 10 seconds, and closes the database. */
  close(): Promise<void>;
}

/** Every setting is checked before the data folder is touched. */
function servicesOf(configuration: Configuration, options: TimedOptions): Services {
  const { env = process.env, now } = options;
  const { settings } = configuration;
  const principals = new Principals(settings, env);
  const rights = new Rights(settings);
  const models = new Map(
    Object.entries(settings.models).map(([name, model]) => [name, new Upstream(name, model, env)]),
  );
  const workspaces = openWorkspaces(configuration);
  const store = new Store(databaseFileOf(configuration), now);
  store.endLeasesOfChangedTokens(principals.callerDigests());
  const tokens = new Tokens(store.signingKey(), now);
  const redactor = processRedactor(secretsNamedBy(settings, env));
  const log = pino({}, { write: (line) => options.log?.write(redactor.redact(line)) });
  return { settings, principals, rights, tokens, store, models, workspaces, log, now };
}

async function release({ models, store }: Services): Promise<void> {
  await Promise.all([...models.values()].map((model) => model.close()));
  store.database.close();
}

async function serve(configuration: Configuration, options: TimedOptions): Promise<Gateway> {
  const tls = certificateOf(configuration);
  const services = servicesOf(configuration, options);
  const handle = createListener(services, {
    ...serviceRoutes(services),
    ...delegationRoutes(services),
    ...modelRoutes(services),
    ...contextRoutes(services),
    ...workspaceRoutes(services),
  });
  const { host, port } = configuration.settings.listen;
  try {
    const listener = await listen(handle, { host, port, tls, ...TIMEOUTS });
    services.log.info(`Server listening at ${listener.url}`);
    const stopRetention = startRetention(services);
    async function close(): Promise<void> {
      await Promise.all([listener.close(), stopRetention()]);
      await release(services);
    }
    return { url: listener.url, close };
  } catch (error) {
    await release(services);
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw settingFault(['listen'], `cannot listen on port ${port} of ${host} (${code}).`);
  }
}

/** Starts a gateway on a given clock. */
export async function startTimedGateway(options: TimedOptions): Promise<Gateway> {
  const configuration = await loadConfiguration(options);
  return serve(configuration, options).catch((error: unknown) => {
    throw configuration.locate(error);
  });
}

/** Starts a gateway from its file. A fault in a setting names its line. */
export function startGateway(options: GatewayOptions = {}): Promise<Gateway> {
  return startTimedGateway({ ...options, now: Date.now });
}
