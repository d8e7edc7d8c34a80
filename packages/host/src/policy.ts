import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { fileNamingJournal } from './cluster/journal.ts';
import { compose } from './compose.ts';
import type { Plan } from './compose.ts';
import { configurationOf } from './configuration/load.ts';
import { CONFIGURATION_NAME } from './configuration/search.ts';
import { existingJournal, hasJournal } from './data-folder.ts';
import type { HostOptions } from './options.ts';
import { folderOf, foldersToList } from './project/find.ts';
import { ownFolder } from './project/own-folder.ts';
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

/**
 * The data folders to replay a policy on, each with the named sessions that it has. A file under
 * which nothing has run is a draft, and is tried on the sessions of the current folder.
 */
export async function foldersToReplay(
  options: HostOptions,
  named: readonly string[],
): Promise<Map<string, string[]>> {
  const isDraft = !hasJournal(ownFolder(options)) && fileNamingJournal(options) === undefined;
  const subject = isDraft ? { ...options, config: undefined } : options;
  if (named.length === 0)
    return new Map((await foldersToList(subject)).map((folder) => [folder, []]));
  const folders = new Map<string, string[]>();
  for (const sessionId of named) {
    const folder = await folderOf(subject, sessionId, 'records');
    folders.set(folder, [...(folders.get(folder) ?? []), sessionId]);
  }
  return folders;
}

/** A runtime with the configured policy, to replay it. It needs no model's key. */
export async function openPolicy(options: HostOptions): Promise<Runtime> {
  const dataDir = ownFolder(options);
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
