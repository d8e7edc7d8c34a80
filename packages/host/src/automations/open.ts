import { resolve } from 'node:path';
import type { AutomationDefinition, Automations } from '@tollgate/automations';
import { readConfigurationFile, settingFault } from '@tollgate/config-file/internal';
import { z } from 'zod';
import { journalConfiguration, sharedJournal } from '../cluster/journal.ts';
import { memoryJournal } from '@tollgate/runtime';
import { compose } from '../compose.ts';
import { configurationOf } from '../configuration/load.ts';
import { existingJournal } from '../data-folder.ts';
import type { HostOptions } from '../options.ts';
import { openOwnJournal } from '../project/find.ts';
import { projectIdOf } from '../project/names.ts';
import { ownFolder } from '../project/own-folder.ts';
import { DEFAULT_TENANT } from '../service/tenancy.ts';
import { configuredFolder } from '../workspace.ts';
import { sparingUnowned } from './unowned.ts';

/**
 * What automations are opened for: `records` has only the journal, so
 * that no slip in the settings stands in the way of a revocation; `check` has only the tools and
 * the policy; `publish` has all three; and `run` needs the model's key too.
 */
export type AutomationPurpose = 'records' | 'check' | 'publish' | 'run';

/** Automations, and the way to end all that was opened for them. */
export interface AutomationHost {
  readonly automations: Automations;
  close(): Promise<void>;
}

/** Composes automations from `tollgate.yaml` and the options. */
export async function openAutomations(
  options: HostOptions,
  purpose: AutomationPurpose,
): Promise<AutomationHost> {
  const { createAutomations } = await import('@tollgate/automations');
  const { cwd, onWarning } = options;
  if (purpose === 'records') {
    const shared = await sharedJournal(await journalConfiguration(options), options);
    const journal = shared ?? (await existingJournal(ownFolder(options))) ?? memoryJournal();
    const automations = createAutomations({ journal, onWarning });
    return { automations, close: async () => journal.close() };
  }

  const configuration = await configurationOf(options);
  if (configuration.settings.gateway) {
    const problem =
      'an automation has no caller to borrow rights from, so it cannot use a gateway.';
    throw configuration.locate(settingFault(['gateway'], problem));
  }
  // `publish` and `grant` take no workspace, so a run's has no bearing on whose automation it is.
  const inProject = { ...options, workspace: undefined };
  const runtime = await compose({
    configuration,
    options,
    folder: resolve(cwd, options.workspace ?? configuredFolder(configuration) ?? '.'),
    willRun: purpose === 'run',
    openJournal: purpose === 'check' ? undefined : () => openOwnJournal(inProject),
  });
  const origin = { project: projectIdOf(configuration, inProject), tenant: DEFAULT_TENANT };
  const automations = sparingUnowned(
    createAutomations({ ...runtime.options, origin, onWarning }),
    inProject,
  );
  return { automations, close: () => automations.drain().then(() => runtime.close()) };
}

/** Hands a YAML file's definition to `use`, and gives any fault that it finds the file and line. */
export async function withAutomationFile<Result>(
  file: string,
  cwd: string,
  use: (definition: AutomationDefinition) => Promise<Result>,
): Promise<Result> {
  const unchecked = z.custom<AutomationDefinition>();
  const read = await readConfigurationFile(unchecked, resolve(cwd, file), cwd);
  return use(read.settings).catch((error: unknown) => {
    throw read.locate(error);
  });
}
