import { CONFIGURATION_NAME } from '@tollgate/adapter-sqlite/internal/project';
import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { compose } from './compose.ts';
import type { Plan } from './compose.ts';
import { configurationOf } from './configuration/load.ts';
import type { HostOptions } from './options.ts';
import { workplaceOf } from './workplace.ts';

/** What a valid configuration's policy is made of. */
export interface PolicySummary {
  readonly file: string;
  readonly rules: number;
  readonly examples: number;
  readonly defaultDecision: string;
}

async function planOf(options: HostOptions): Promise<Plan> {
  const configuration = await configurationOf(options);
  const { folder } = workplaceOf(configuration, { ...options, workspace: undefined });
  return { configuration, options, folder, willRun: false };
}

/** Lends out a runtime that has the configured policy and runs nothing, so it needs no model's key. */
export async function withPolicy<Result>(
  options: HostOptions,
  openJournal: Plan['openJournal'],
  use: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const runtime = await compose({ ...(await planOf(options)), openJournal });
  return use(runtime).finally(() => runtime.close());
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
