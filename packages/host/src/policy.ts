import type { PolicyDifference, Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { fileNamingJournal } from './cluster/journal.ts';
import { compose } from './compose.ts';
import type { Plan } from './compose.ts';
import { configurationOf } from './configuration/load.ts';
import { CONFIGURATION_NAME } from './configuration/search.ts';
import { existingJournal, hasJournal } from './data-folder.ts';
import type { HostOptions } from './options.ts';
import { folderOf, foldersToList } from './project/find.ts';
import { allSessions } from './project/move.ts';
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
async function foldersToReplay(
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

/** What a policy would decide differently, in how many sessions, and those that could not be read. */
interface Replay {
  sessions: number;
  readonly differences: PolicyDifference[];
  readonly skipped: { sessionId: string; code: string; message: string }[];
}

async function replayOn(runtime: Runtime, named: readonly string[], found: Replay): Promise<void> {
  const ids = named.length > 0 ? named : (await allSessions(runtime)).map((one) => one.sessionId);
  for (const sessionId of ids) {
    try {
      found.differences.push(...(await runtime.replayPolicy(sessionId)));
      found.sessions++;
    } catch (error) {
      if (named.length > 0 || !(error instanceof TollgateError)) throw error;
      found.skipped.push({ sessionId, code: error.code, message: error.message });
    }
  }
}

/** Tries the configured policy on the named sessions, or else on all. It needs no model's key. */
export async function replayPolicy(
  options: HostOptions,
  named: readonly string[] = [],
): Promise<Replay> {
  const found: Replay = { sessions: 0, differences: [], skipped: [] };
  for (const [dataDir, sessionIds] of await foldersToReplay(options, named)) {
    const there = { ...options, dataDir };
    const plan = await planOf(there);
    const runtime = await compose({
      ...plan,
      openJournal: () => existingJournal(ownFolder(there)),
    });
    await replayOn(runtime, sessionIds, found).finally(() => runtime.close());
  }
  return found;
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
