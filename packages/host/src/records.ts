import type { ExecutionSessionFactory } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { secretsInEnvironment } from '@tollgate/types/internal';
import { journalConfiguration, sharedJournal } from './cluster/journal.ts';
import { loadConfiguration, nameConfiguration } from './configuration/load.ts';
import { existingJournal } from './data-folder.ts';
import { Environment } from './environment.ts';
import { gatewayFactory } from './gateway.ts';
import { recallLaunch } from './launch.ts';
import type { HostOptions, Surroundings } from './options.ts';
import { ownFolder } from './project/own-folder.ts';

/** The gateway that a session runs on, if it has one and this process has the token. */
async function gatewayOf(
  surroundings: Surroundings,
  sessionId: string,
): Promise<ExecutionSessionFactory | undefined> {
  try {
    const launch = recallLaunch(ownFolder(surroundings), sessionId);
    if (!launch?.remote) return undefined;
    const { settings } = await loadConfiguration(launch.config ?? undefined, surroundings.cwd);
    const { cwd, env } = surroundings;
    return await gatewayFactory(settings, { cwd, env }, new Environment(env));
  } catch {
    // Nothing may stand in the way of a cancel, and a lease runs out by itself.
    return undefined;
  }
}

/**
 * A runtime that reads, answers and verifies. It needs no model, and no setting but `journal`. Given a session
 * that may be cancelled, it can also revoke that session's lease.
 */
export async function openRecords(surroundings: HostOptions, sessionId?: string): Promise<Runtime> {
  nameConfiguration(surroundings);
  const dataDir = ownFolder(surroundings);
  // With the tools it can check an approver's edited arguments at once.
  const tools = Object.values(builtinTools);
  const sessionFactory = sessionId ? await gatewayOf(surroundings, sessionId) : undefined;
  const shared = await sharedJournal(await journalConfiguration(surroundings), surroundings);
  const journal = shared ?? (await existingJournal(dataDir));
  return createRuntime({
    tools,
    sessionFactory,
    journal,
    secrets: secretsInEnvironment(surroundings.env),
  });
}
