import { dirname, resolve } from 'node:path';
import { OperationContext } from '@tollgate/ports';
import type { FileContent } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { ExecutionId, messageOf, OperationId, TollgateError } from '@tollgate/types';
import { compose, mainModel } from './compose.ts';
import { CONFIGURATION_NAME, findConfiguration, loadConfiguration } from './configuration/load.ts';
import type { Configuration } from './configuration/load.ts';
import { settingFault } from './configuration/schema.ts';
import { dataFolders, existingJournal, openJournal } from './data-folder.ts';
import { recallLaunch, rememberLaunch } from './launch.ts';
import type { Launch } from './launch.ts';
import type { HostOptions, Surroundings } from './options.ts';
import { noSecrets, secretsFrom } from './secrets.ts';
import { openWorkspace } from './workspace.ts';

/** A runtime with its model, its workspace and its journal. */
export interface Host {
  readonly runtime: Runtime;
  readonly workspace: string;
  /** Stores this host's options as a session's own. Call it once a run of that session has begun. */
  remember(sessionId: string): void;
}

/** What a valid configuration's policy is made of. */
export interface PolicySummary {
  readonly file: string;
  readonly rules: number;
  readonly examples: number;
  readonly defaultDecision: string;
}

async function configurationOf(
  { cwd, config }: HostOptions,
  earlier?: Launch,
): Promise<Configuration> {
  if (config !== undefined) return loadConfiguration(resolve(cwd, config), cwd);
  const file = earlier ? earlier.config : await findConfiguration(cwd);
  return loadConfiguration(file ?? undefined, cwd);
}

function noModel(baseUrl: string | undefined, name: string | undefined): TollgateError {
  const missing = [baseUrl === undefined && '--base-url URL', name === undefined && '--model NAME'];
  const flags = missing.filter(Boolean).join(' and ');
  const advice = `pass ${flags}, or set model.baseUrl and model.name in ${CONFIGURATION_NAME}`;
  return new TollgateError('model_not_configured', `No model is set: ${advice}.`);
}

/**
 * Composes a runtime from `tollgate.yaml` and the options. For a session that has run before, what
 * the options leave out is as it was then; `allow` carries over only to a resume of the same turn.
 */
export async function openHost(
  options: HostOptions,
  session?: { readonly sessionId: string; readonly resume?: boolean },
): Promise<Host> {
  const { cwd, env } = options;
  const [dataDir] = dataFolders(options);
  const earlier = session && recallLaunch(dataDir, session.sessionId);
  const configuration = await configurationOf(options, earlier);
  const { file, settings } = configuration;
  // Another file is a new choice of model, which the last run's flags must not override.
  const kept = (file ?? null) === earlier?.config ? earlier : undefined;
  const flags = {
    baseUrl: options.baseUrl ?? kept?.baseUrl,
    model: options.model ?? kept?.model,
    allow: options.allow ?? (session?.resume ? earlier?.allow : undefined) ?? [],
  };
  const model = mainModel(settings, flags);
  if (!model)
    throw noModel(flags.baseUrl ?? settings.model?.baseUrl, flags.model ?? settings.model?.name);

  const chosen = options.workspace ?? earlier?.workspace;
  const configured = file && settings.workspace && resolve(dirname(file), settings.workspace);
  const folder = resolve(cwd, chosen ?? configured ?? '.');
  const workspace = await openWorkspace(folder, file, options).catch((error: unknown) => {
    if (chosen !== undefined || !configured) throw error;
    throw configuration.locate(settingFault(['workspace'], messageOf(error)));
  });
  const ports = { workspace, journal: await openJournal(dataDir) };
  const launch: Launch = { v: 1, config: file ?? null, workspace: folder, ...flags };
  return {
    runtime: await compose(configuration, flags, secretsFrom(env, model.baseUrl), ports),
    workspace: folder,
    remember: (sessionId) => rememberLaunch(dataDir, sessionId, launch),
  };
}

/** A runtime that reads, answers and verifies. It needs no model and reads no configuration. */
export async function openRecords(surroundings: Surroundings): Promise<Runtime> {
  const [dataDir] = dataFolders(surroundings);
  // With the tools it can check an approver's edited arguments at once.
  const tools = Object.values(builtinTools);
  return createRuntime({ tools, journal: await existingJournal(dataDir) });
}

/** A runtime with the configured policy, to replay it. It has no secrets and no workspace. */
export async function openPolicy(options: HostOptions): Promise<Runtime> {
  const configuration = await configurationOf(options);
  const [dataDir] = dataFolders(options);
  return compose(configuration, options, noSecrets, { journal: await existingJournal(dataDir) });
}

/** Checks a configuration file, its rules and their examples. It needs no secret and no journal. */
export async function checkPolicy(options: HostOptions): Promise<PolicySummary> {
  const configuration = await configurationOf(options);
  const { file, settings } = configuration;
  if (file === undefined) {
    const message = `There is no ${CONFIGURATION_NAME} here; create one, or name a file with --config.`;
    throw new TollgateError('configuration_invalid', message);
  }
  await (await compose(configuration, options, noSecrets)).close();
  const { policy = [], defaultDecision = 'ask' } = settings;
  const examples = policy.flatMap((rule) => rule.examples ?? []).length;
  return { file, rules: policy.length, examples, defaultDecision };
}

/** Reads a file as a session's tools would find it, to show an approver what a call would change. */
export async function readSessionFile(
  surroundings: Surroundings,
  request: { readonly sessionId: string; readonly path: string; readonly maxBytes: number },
): Promise<FileContent> {
  const launch = recallLaunch(dataFolders(surroundings)[0], request.sessionId);
  if (!launch) throw new TollgateError('workspace_not_found', 'Its workspace is not known.');
  const workspace = await openWorkspace(launch.workspace, undefined, surroundings);
  const operation = new OperationContext({
    operationId: OperationId.parse('preview'),
    executionId: ExecutionId.parse('preview'),
    deadline: Infinity,
    signal: new AbortController().signal,
  });
  return workspace.read(operation, request);
}
