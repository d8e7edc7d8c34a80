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
import type { Access, Ask } from '../off-thread.ts';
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

interface Contents {
  readonly summary: BackupSummary;
  /** The ids of the keys that verifying it takes. */
  readonly signers: readonly string[];
  readonly keys?: Keys;
}

/** A backup that has been found whole, and how to read it. */
export interface CheckedBackup extends Contents {
  readonly path: string;
  readonly access: Access;
}

export const SIGNERS = `SELECT json_group_array(key_id) FROM
  (SELECT key_id FROM events WHERE key_id IS NOT NULL UNION SELECT key_id FROM inbox)`;
const FIRST_FORMAT_WITH_LOG = 2;
const DAMAGED = 'is damaged or incomplete; use another backup';
const FOREIGN = 'is not a Tollgate journal, or its start is damaged; give the path of a backup';

export const backupInvalid = (path: string, problem: string): PortFailure =>
  refusal('invalid', 'backup_invalid', `The backup ${path} ${problem}.`);

export async function summaryOf(ask: Ask): Promise<BackupSummary> {
  const format = await ask<number>('PRAGMA user_version');
  return {
    format,
    sessions: await ask<number>(`SELECT count(*) FROM sessions WHERE ${HAS_RECORDS}`),
    leaves: format < FIRST_FORMAT_WITH_LOG ? 0 : await ask<number>('SELECT size FROM log'),
  };
}

const idsFrom = async (ask: Ask, query: string): Promise<string[]> =>
  JSON.parse(await ask<string>(query)) as string[];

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

async function contentsOf(path: string, isPlain: boolean, ask: Ask): Promise<Contents> {
  if ((await ask('PRAGMA application_id')) !== JOURNAL.applicationId)
    throw backupInvalid(path, FOREIGN);
  const format = await ask<number>('PRAGMA user_version');
  if (format > JOURNAL.migrations.length) throw JOURNAL.tooNew(path, format);

  const digest = isPlain ? 'absent' : await checkDigest(path);
  if (digest === 'right') {
    const takenAt = await ask<number>(`SELECT taken_at FROM ${MARKER}`);
    const signers = await idsFrom(ask, `SELECT key_ids FROM ${MARKER}`);
    const keys = keysBeside(path, signers);
    return { signers, keys, summary: { takenAt, ...(await summaryOf(ask)) } };
  }
  const isMarked =
    !isPlain && (await ask('SELECT 1 FROM sqlite_schema WHERE name = ?', MARKER)) === 1;
  if (digest === 'wrong' || isMarked || (await ask('PRAGMA integrity_check(1)')) !== 'ok')
    throw backupInvalid(path, DAMAGED);
  // Nothing says whether a plain copy had a key file, and the journal that it replaces may have it.
  const signers = await idsFrom(ask, SIGNERS);
  return { signers, keys: keysBeside(path, []), summary: await summaryOf(ask) };
}

async function check(path: string): Promise<CheckedBackup> {
  if (!statSync(path, { bigint: true }).isFile()) throw backupInvalid(path, FOREIGN);
  accessSync(path, constants.R_OK);
  const header = headerOf(path);
  // Once it has been opened as a journal, a backup is a plain copy, and may have commits in a log.
  const isPlain = header !== undefined && usesLog(header);
  const access = isPlain && hasLog(path) ? 'read' : 'immutable';
  const contents = await offThread(path, access, (ask) => contentsOf(path, isPlain, ask));
  return { path, access, ...contents };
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
