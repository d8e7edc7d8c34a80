// Tries the configured policy on recorded sessions, in journals or in export files.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { PolicyDifference, Runtime, SessionExport } from '@tollgate/runtime';
import { sessionsUnder } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { codeOf, isJsonObject, messageOf } from '@tollgate/types/internal';
import { fileNamingJournal } from './cluster/journal.ts';
import { existingJournal, hasJournal } from './data-folder.ts';
import type { HostOptions } from './options.ts';
import { withPolicy } from './policy.ts';
import { folderOf, foldersToList } from './project/find.ts';
import { ownFolder } from './project/own-folder.ts';
import { journalOfRecords } from './records.ts';

/** What a policy would decide differently, in how many sessions, and those that could not be read. */
interface Replay {
  readonly sessions: number;
  readonly differences: PolicyDifference[];
  readonly skipped: { sessionId: string; code: string; message: string }[];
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

/** The runtime checks the rest of its shape. */
async function readExport(path: string): Promise<SessionExport> {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(await readFile(path)));
    if (isJsonObject(value)) return value as unknown as SessionExport;
  } catch (error) {
    // A syntax error quotes the file, which may be any file.
    if (!(error instanceof SyntaxError))
      throw new TollgateError('export_invalid', messageOf(error));
  }
  throw new TollgateError('export_invalid', 'This is not what `tollgate export` writes.');
}

/** Every session of a journal that can be read. One that the index lacked could hide a weaker decision. */
async function* readable(
  options: HostOptions,
  runtime: Runtime,
  skipped: Replay['skipped'],
): AsyncIterable<string> {
  const journal = await journalOfRecords(options);
  if (!journal) return;
  try {
    for await (const { sessionId } of sessionsUnder(journal, '')) {
      const events = await runtime.events(sessionId).catch((error: unknown) => {
        if (!(error instanceof TollgateError)) throw error;
        skipped.push({ sessionId, code: error.code, message: error.message });
      });
      if (events) yield sessionId;
    }
  } finally {
    await journal.close();
  }
}

/** Replays sessions and files as one history, since totals span them. */
async function replayTogether(
  runtime: Runtime,
  sessionIds: Iterable<string> | AsyncIterable<string>,
  files: readonly string[],
): Promise<Omit<Replay, 'skipped'>> {
  const seen = new Set<string>();
  let file: string | undefined;
  async function* history(): AsyncIterable<string | SessionExport> {
    for await (const sessionId of sessionIds) {
      seen.add(sessionId);
      yield sessionId;
    }
    for (file of files) {
      const exported = await readExport(file);
      seen.add(exported.sessionId);
      yield exported;
    }
  }
  const differences = await runtime.replayPolicy(history()).catch((error: unknown) => {
    if (codeOf(error) !== 'export_invalid') throw error;
    throw new TollgateError('export_invalid', `${file ?? ''}: ${messageOf(error)}`);
  });
  return { sessions: seen.size, differences };
}

/** Tries the policy on the named sessions and export files, or else on all sessions. */
export async function replayPolicy(
  options: HostOptions,
  named: readonly string[] = [],
): Promise<Replay> {
  // A plain word stays a session's name, whatever the folder holds.
  const isFile = (name: string): boolean =>
    /[./\\]/.test(name) && existsSync(resolve(options.cwd, name));
  const files = named.filter(isFile).map((name) => resolve(options.cwd, name));
  const sessionIds = named.filter((name) => !isFile(name));
  const skipped: Replay['skipped'] = [];
  if (files.length > 0 && sessionIds.length === 0) {
    const found = await withPolicy(options, undefined, (runtime) =>
      replayTogether(runtime, [], files),
    );
    return { ...found, skipped };
  }
  const parts: Omit<Replay, 'skipped'>[] = [];
  for (const [dataDir, own] of await foldersToReplay(options, sessionIds)) {
    const there = { ...options, dataDir };
    // Each journal has totals of its own, so the files count with the first alone.
    const beside = parts.length === 0 ? files : [];
    const part = await withPolicy(
      there,
      () => existingJournal(ownFolder(there)),
      (runtime) =>
        replayTogether(runtime, own.length > 0 ? own : readable(there, runtime, skipped), beside),
    );
    parts.push(part);
  }
  const sessions = parts.reduce((sum, part) => sum + part.sessions, 0);
  return { sessions, differences: parts.flatMap((part) => part.differences), skipped };
}
