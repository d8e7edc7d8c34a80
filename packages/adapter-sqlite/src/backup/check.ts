// Checks a backup, or a plain copy of a journal, and changes no byte of it.
import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { PortFailure } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import { messageOf } from '@tollgate/types/internal';
import { hasLog, headerOf, usesLog } from '../descriptor.ts';
import { storageFailure } from '../failures.ts';
import { keyPathOf, readKeys } from '../key-file.ts';
import type { Keys } from '../key-file.ts';
import { HAS_RECORDS } from '../marks.ts';
import { offThread } from '../off-thread.ts';
import type { Access } from '../off-thread.ts';
import { JOURNAL } from '../schema.ts';
import { checkDigest } from './digest.ts';
import { MARKER } from './hold.ts';

/** What a backup holds. */
export interface BackupSummary {
  /** Missing for a plain copy of a journal. */
  readonly takenAt?: number;
  readonly format: number;
  readonly sessions: number;
  /** The size of its receipt log. */
  readonly leaves: number;
}

/** A backup that has been found whole, and how to read it. */
export interface CheckedBackup {
  readonly path: string;
  readonly access: Access;
  readonly summary: BackupSummary;
  readonly keys?: Keys;
}

const FIRST_FORMAT_WITH_LOG = 2;
const DAMAGED = 'is damaged or incomplete; use another backup';
const FOREIGN = 'is not a Tollgate journal, or its start is damaged; give the path of a backup';

export const backupInvalid = (path: string, problem: string): PortFailure =>
  refusal('invalid', 'backup_invalid', `The backup ${path} ${problem}.`);

export async function summaryOf(path: string, access: Access): Promise<BackupSummary> {
  const [format, sessions] = await offThread<[number, number]>(path, access, [
    ['PRAGMA user_version'],
    [`SELECT count(*) FROM sessions WHERE ${HAS_RECORDS}`],
  ]);
  if (format < FIRST_FORMAT_WITH_LOG) return { format, sessions, leaves: 0 };
  const [leaves] = await offThread<[number]>(path, access, [['SELECT size FROM log']]);
  return { format, sessions, leaves };
}

function keysBeside(path: string, needed: readonly string[]): Keys | undefined {
  const keyPath = keyPathOf(path);
  if (!existsSync(keyPath)) {
    if (needed.length === 0) return undefined;
    throw backupInvalid(path, `lacks its key; put ${keyPath} back beside it`);
  }
  const problem = `has a key, ${keyPath}, that is unreadable, damaged or another journal's; put its own back`;
  let keys: Keys;
  try {
    keys = readKeys(keyPath);
  } catch {
    throw backupInvalid(path, problem);
  }
  if (needed.every((id) => keys.trusted.some(({ keyId }) => keyId === id))) return keys;
  throw backupInvalid(path, problem);
}

async function check(path: string): Promise<CheckedBackup> {
  if (!statSync(path).isFile()) throw backupInvalid(path, FOREIGN);
  accessSync(path, constants.R_OK);
  const header = headerOf(path);
  // Once it has been opened as a journal, a backup is a plain copy, and may have commits in a log.
  const isPlain = header !== undefined && usesLog(header);
  const access = isPlain && hasLog(path) ? 'read' : 'immutable';
  const [owner, format, markers] = await offThread<[number, number, number]>(path, access, [
    ['PRAGMA application_id'],
    ['PRAGMA user_version'],
    ['SELECT count(*) FROM sqlite_schema WHERE name = ?', MARKER],
  ]);
  if (owner !== JOURNAL.applicationId) throw backupInvalid(path, FOREIGN);
  if (format > JOURNAL.migrations.length) throw JOURNAL.tooNew(path, format);

  const digest = isPlain ? 'absent' : await checkDigest(path);
  if (digest === 'right') {
    const [takenAt, keyIds] = await offThread<[number, string]>(path, access, [
      [`SELECT taken_at FROM ${MARKER}`],
      [`SELECT key_ids FROM ${MARKER}`],
    ]);
    const keys = keysBeside(path, JSON.parse(keyIds) as string[]);
    return { path, access, keys, summary: { takenAt, ...(await summaryOf(path, access)) } };
  }
  if (digest === 'wrong' || (!isPlain && markers > 0)) throw backupInvalid(path, DAMAGED);
  const [finding] = await offThread(path, access, [['PRAGMA integrity_check(1)']]);
  if (finding !== 'ok') throw backupInvalid(path, DAMAGED);
  return { path, access, keys: keysBeside(path, []), summary: await summaryOf(path, access) };
}

export async function checkBackup(backupPath: string): Promise<CheckedBackup> {
  if (!existsSync(backupPath)) {
    const message = `There is no backup at ${resolve(backupPath)}; check the path.`;
    throw refusal('not_found', 'backup_not_found', message);
  }
  const path = realpathSync(backupPath);
  return check(path).catch((error: unknown) => {
    if (error instanceof PortFailure) throw error;
    const { code } = storageFailure(error, path);
    if (code === 'not_a_journal') throw backupInvalid(path, FOREIGN);
    if (code === 'journal_corrupt') throw backupInvalid(path, DAMAGED);
    throw backupInvalid(path, `cannot be read (${messageOf(error)}); check it, or use another`);
  });
}

/** Checks a backup whole, with its key, and says what it holds. It also takes a plain copy of a journal. */
export async function describeBackup(backupPath: string): Promise<BackupSummary> {
  return (await checkBackup(backupPath)).summary;
}
