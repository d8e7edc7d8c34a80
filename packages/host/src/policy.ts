import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { compose } from './compose.ts';
import type { Plan } from './compose.ts';
import { CONFIGURATION_NAME, configurationOf } from './configuration/load.ts';
import { dataFolders, existingJournal } from './data-folder.ts';
import type { HostOptions } from './options.ts';
import { configuredFolder } from './workspace.ts';

/** What a valid configuration's policy is made of. */
export interface PolicySummary {
  readonly file: string;
  readonly rules: number;
  readonly examples: number;
  readonly defaultDecision: string;
}

async function planOf(options: HostOptions): Promise<Plan> {
  const configuration = await configurationOf(options);
  const folder = configuredFolder(configuration) ?? options.cwd;
  return { configuration, options, folder, willRun: false };
}

/** A runtime with the configured policy, to replay it. It needs no model's key. */
export async function openPolicy(options: HostOptions): Promise<Runtime> {
  const [dataDir] = dataFolders(options);
  return compose({ ...(await planOf(options)), openJournal: () => existingJournal(dataDir) });
}

/** Checks a configuration file, its rules and their examples. It needs no model's key. */
export async function checkPolicy(options: HostOptions): Promise<PolicySummary> {
  const plan = await planOf(options);
  const { file, settings } = plan.configuration;
  if (file === undefined) {
    const message = `There is no ${CONFIGURATION_NAME} here; write one with \`tollgate init\`, or name a file with --config.`;
    throw new TollgateError('configuration_invalid', message);
  }
  await (await compose(plan)).close();
  const { policy = [], defaultDecision = 'ask' } = settings;
  const examples = policy.flatMap((rule) => rule.examples ?? []).length;
  return { file, rules: policy.length, examples, defaultDecision };
}
