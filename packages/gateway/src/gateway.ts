import type { AddressInfo } from 'node:net';
import { settingFault } from '@tollgate/config-file/internal';
import { processRedactor, secretsNamedBy } from '@tollgate/types/internal';
import type { FastifyInstance } from 'fastify';
import { Principals } from './access/principals.ts';
import { Rights } from './access/rights.ts';
import { endLeasesOfChangedTokens } from './access/rotation.ts';
import { Tokens } from './access/tokens.ts';
import { certificateOf } from './configuration/listener.ts';
import { databaseFileOf, loadConfiguration } from './configuration/load.ts';
import type { Configuration, Environment, GatewayLocation } from './configuration/load.ts';
import { openWorkspaces } from './configuration/workspaces.ts';
import { createServer } from './http/server.ts';
import type { LogStream } from './http/server.ts';
import { contextRoutes } from './routes/context.ts';
import { delegationRoutes } from './routes/delegations.ts';
import { modelRoutes } from './routes/model.ts';
import { serviceRoutes } from './routes/service.ts';
import { workspaceRoutes } from './routes/workspace.ts';
import type { Services } from './services.ts';
import { openStore } from './store/store.ts';
import { Upstream } from './upstream.ts';

const SHUTDOWN_GRACE_MS = 10_000;
const IDLE_SWEEP_MS = 50;

/** How to start a gateway. */
export interface GatewayOptions extends GatewayLocation {
  /** Where its secrets are. Defaults to this process's environment. */
  readonly env?: Environment;
  /** Takes its log, as lines of JSON. Without it nothing is logged. */
  readonly log?: LogStream;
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
  const store = openStore(databaseFileOf(configuration), now);
  endLeasesOfChangedTokens(principals, store);
  const tokens = new Tokens(store.database.signingKey(), now);
  return { settings, principals, rights, tokens, store, models, workspaces, now };
}

async function shutDown(server: FastifyInstance, { models, store }: Services): Promise<void> {
  const timers = [
    // A client keeps its connection once its request is over.
    setInterval(() => server.server.closeIdleConnections(), IDLE_SWEEP_MS),
    setTimeout(() => server.server.closeAllConnections(), SHUTDOWN_GRACE_MS),
  ];
  await server.close();
  for (const timer of timers) clearTimeout(timer);
  await Promise.all([...models.values()].map((model) => model.close()));
  store.database.close();
}

function redactedLog(
  { settings }: Configuration,
  { log, env = process.env }: GatewayOptions,
): LogStream | undefined {
  const redactor = processRedactor(secretsNamedBy(settings, env));
  return log && { write: (line) => log.write(redactor.redact(line)) };
}

async function serve(configuration: Configuration, options: TimedOptions): Promise<Gateway> {
  const certificate = certificateOf(configuration);
  const services = servicesOf(configuration, options);
  const handlers = {
    ...serviceRoutes(services),
    ...delegationRoutes(services),
    ...modelRoutes(services),
    ...contextRoutes(services),
    ...workspaceRoutes(services),
  };
  const server = createServer(services, handlers, {
    certificate,
    log: redactedLog(configuration, options),
  });
  const { host, port } = configuration.settings.listen;
  try {
    await server.listen({ host, port });
  } catch (error) {
    await shutDown(server, services);
    const { code = 'failed' } = error as NodeJS.ErrnoException;
    throw settingFault(['listen'], `cannot listen on port ${port} of ${host} (${code}).`);
  }
  const scheme = certificate ? 'https' : 'http';
  const bound = server.server.address() as AddressInfo;
  return {
    url: `${scheme}://${host.includes(':') ? `[${host}]` : host}:${bound.port}`,
    close: () => shutDown(server, services),
  };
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
