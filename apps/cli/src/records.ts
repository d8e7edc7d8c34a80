import type { HostOptions } from '@tollgate/host';
import { folderOf, foldersToList, openRecords } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { hostOptions } from './context.ts';
import type { Context } from './context.ts';

const PAGE_SESSIONS = 1000;

/** The options of a command, held to the data folder in which it finds a session. */
export async function optionsFor(
  context: Context,
  sessionId: string,
  purpose: 'records' | 'resume' = 'records',
): Promise<HostOptions> {
  const options = hostOptions(context);
  return { ...options, dataDir: await folderOf(options, sessionId, purpose) };
}

/** The options of a command, once for each data folder that its list covers. */
export async function optionsToList(context: Context): Promise<HostOptions[]> {
  const options = hostOptions(context);
  return (await foldersToList(options)).map((dataDir) => ({ ...options, dataDir }));
}

/** Lends out a runtime that needs no model and no configuration. */
export async function withRecordsAt<Result>(
  options: HostOptions,
  use: (runtime: Runtime) => Promise<Result>,
  sessionId?: string,
): Promise<Result> {
  const runtime = await openRecords(options, sessionId);
  return use(runtime).finally(() => runtime.close());
}

/** The same, on the journal that has a session. */
export async function withRecords<Result>(
  context: Context,
  sessionId: string,
  use: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  return withRecordsAt(await optionsFor(context, sessionId), use);
}

/** Gathers a list from each journal that the command covers. */
export async function fromAllRecords<Item>(
  context: Context,
  list: (runtime: Runtime, options: HostOptions) => Promise<readonly Item[]>,
): Promise<Item[]> {
  const lists: (readonly Item[])[] = [];
  for (const options of await optionsToList(context))
    lists.push(await withRecordsAt(options, (runtime) => list(runtime, options)));
  return lists.flat();
}

/** Every session in the journal. */
export async function allSessions(runtime: Runtime): Promise<SessionSummary[]> {
  const all: SessionSummary[] = [];
  for (;;) {
    const page = await runtime.sessions({ after: all.at(-1)?.sessionId, limit: PAGE_SESSIONS });
    all.push(...page);
    if (page.length < PAGE_SESSIONS) return all;
  }
}
