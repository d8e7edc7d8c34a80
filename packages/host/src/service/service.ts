import { join } from 'node:path';
import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import type { Automations } from '@tollgate/automations';
import type { Advancer, Engine } from '@tollgate/ports';
import type { RunRequest, Runtime, RuntimeOptions } from '@tollgate/runtime';
import { DEFAULT_TENANT } from '@tollgate/types/internal';
import { sparingUnowned } from '../automations/unowned.ts';
import { servedCalls, servedSessions, tenancyOf } from '../callers/tenancy.ts';
import { asSettingFault } from '../cluster/adapter.ts';
import { openEngine } from '../cluster/engine.ts';
import { compose } from '../compose.ts';
import { configurationOf } from '../configuration/load.ts';
import type { Configuration } from '../configuration/load.ts';
import type { Settings } from '../configuration/schema.ts';
import { Environment } from '../environment.ts';
import { isComplete, mainModel, noModel } from '../models/main-model.ts';
import type { HostOptions } from '../options.ts';
import { openOwnJournal, refusingUnowned } from '../project/find.ts';
import { keptTo, workplaceOf } from '../workplace.ts';
import { requestWebhook } from './webhook.ts';
import type { RequestWebhook, WebhookOptions } from './webhook.ts';
import { hasTenants, workspacesIn } from './workspaces.ts';

type ServerSettings = NonNullable<Settings['server']>;
type Token = Omit<NonNullable<ServerSettings['tokens']>[number], 'tokenEnv'> & { token: string };

interface ServerOptions
  extends Omit<ServerSettings, 'tokens' | 'webhook'>, Pick<RuntimeOptions, 'secrets'> {
  readonly runtime: Runtime;
  readonly engine: Engine;
  /** They belong to the default tenant. */
  readonly automations: Automations;
  readonly tokens: Token[];
  readonly proxy: Pick<NonNullable<Settings['proxy']>, 'waitSeconds' | 'askInPlace'>;
}

/** A runtime for many callers and the engine that runs it: all that a server or a worker needs. */
export interface Service {
  readonly runtime: Runtime;
  /** Whether the settings name an engine. A server then leaves `work` to workers. */
  readonly hasWorkers: boolean;
  /** Without a model, `work` takes only direct calls. */
  readonly hasModel: boolean;
  /** What a server needs, with its tokens read from the environment. A worker needs none. */
  serverOptions(): ServerOptions;
  /** Gives an error about one of those settings its file and line. */
  locate(error: unknown): unknown;
  /** Starts to run the served sessions in this process, the interrupted ones among them. */
  work(): Promise<void>;
  /** Lets each run pause where it can resume, and then ends everything. */
  close(): Promise<void>;
}

/** An option that holds a secret comes from a key that names its variable. */
const VARIABLE_KEYS = { token: 'tokenEnv', secret: 'secretEnv' };

function webhookOf(
  configuration: Configuration,
  options: HostOptions,
  tenantOf: WebhookOptions['tenantOf'],
): RequestWebhook | undefined {
  const { webhook } = configuration.settings.server ?? {};
  if (!webhook) return undefined;
  const environment = new Environment(options.env);
  const place = ['server', 'webhook'];
  try {
    return requestWebhook({
      url: environment.expand(webhook.url, [...place, 'url']),
      secret: environment.requiredHeader(webhook.secretEnv, [...place, 'secretEnv']),
      onWarning: options.onWarning,
      tenantOf,
    });
  } catch (error) {
    throw configuration.locate(asSettingFault(error, place, VARIABLE_KEYS));
  }
}

/** What to hand an engine, so that it also runs automations and keeps their schedules. */
function withAutomations(served: Advancer, automations: Advancer): Advancer {
  return {
    // Each has nothing to do in a session of the other's.
    advance: async (sessionId) =>
      (await served.advance(sessionId)) && automations.advance(sessionId),
    async *due() {
      yield* served.due();
      yield* automations.due();
    },
    tick: async () => automations.tick?.(),
  };
}

/** Composes a service from `tollgate.yaml`. With no model at all it warns, and runs no turn. */
export async function openService(options: HostOptions): Promise<Service> {
  const { onWarning } = options;
  const configuration = await configurationOf(options);
  const { settings } = configuration;
  const environment = new Environment(options.env);
  if (settings.gateway) {
    const problem =
      "a service cannot use it, since it never stores a caller's credential; set a model.";
    throw configuration.locate(settingFault(['gateway'], problem));
  }
  const model = mainModel(settings.model, options);
  if (!isComplete(model) && (model.name ?? model.baseUrl) !== undefined) throw noModel(model);

  const chosen = workplaceOf(configuration, options);
  // A tenant's paths start at its own folder, wherever that is.
  const workplace = hasTenants(configuration)
    ? { folder: join(chosen.folder, chosen.subfolder ?? '') }
    : chosen;
  const { folder } = workplace;
  const workspaceOf = workspacesIn(folder, configuration, options);
  const tenantOf = async (sessionId: string): Promise<string | undefined> =>
    (await tenancyOf(runtime, sessionId)).tenant;
  const webhook = webhookOf(configuration, options, tenantOf);
  const engine = await openEngine(configuration, options);
  const refuseUnowned = refusingUnowned(options);
  async function preflight(request: RunRequest): Promise<void> {
    if (request.sessionId && !request.continuation) await refuseUnowned(request.sessionId);
  }
  const runtime = await compose({
    configuration: keptTo(workplace, configuration),
    options,
    folder,
    willRun: true,
    openJournal: () => openOwnJournal(options),
    overrides: {
      workspace: async (sessionId) => workspaceOf(await tenantOf(sessionId)),
      onWaiting: webhook?.onWaiting,
      preflight,
    },
  });
  const { createAutomations } = await import('@tollgate/automations');
  // They work in the default tenant's files, and reach no other's.
  const own = {
    origin: { ...runtime.options.origin, tenant: DEFAULT_TENANT },
    workspace: () => workspaceOf(DEFAULT_TENANT),
  };
  const automations = sparingUnowned(
    createAutomations({ ...runtime.options, ...own, onWarning }),
    options,
  );

  return {
    runtime,
    hasWorkers: settings.engine !== undefined,
    hasModel: isComplete(model),
    serverOptions() {
      const { host, port, logLevel, jwt, limits, tokens: named = [] } = settings.server ?? {};
      const tokens = named.map(({ tokenEnv, ...holder }, index) => ({
        ...holder,
        token: environment.requiredHeader(tokenEnv, ['server', 'tokens', index, 'tokenEnv']),
      }));
      const { secrets } = runtime.options;
      const proxy = {
        waitSeconds: settings.proxy?.waitSeconds,
        askInPlace: settings.proxy?.askInPlace,
      };
      const parts = { runtime, engine, automations, secrets };
      return { host, port, logLevel, jwt, limits, tokens, proxy, ...parts };
    },
    locate: (error) => configuration.locate(asSettingFault(error, ['server'], VARIABLE_KEYS)),
    async work() {
      if (isComplete(model))
        return engine.work(withAutomations(servedSessions(runtime), automations));
      onWarning?.(`${noModel(model).message} Until then, only direct calls are served.`);
      return engine.work(servedCalls(runtime));
    },
    async close() {
      await Promise.all([runtime.drain(), automations.drain()]);
      await engine.close();
      await Promise.all([webhook?.close(), runtime.close()]);
    },
  };
}
