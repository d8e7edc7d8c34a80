import { constants } from 'node:os';
import { PortFailure } from '@tollgate/ports';
import type { CommitDisposition } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';

/** How long another process may keep the database locked before the work in hand fails. */
export const MAX_LOCK_WAIT_MS = 5000;

export function notAJournal(path: string): PortFailure {
  const message = `${path} is not a Tollgate journal; give the path of a journal or of a new file.`;
  return refusal('invalid', 'not_a_journal', message);
}

const ADVICE = {
  disk_full: 'cannot grow because the disk is full; free some space and try again',
  journal_read_only: 'cannot be written; make it and its folder writable, or choose another folder',
  journal_locked: 'is locked by another process; let that process finish, or end it, and try again',
  journal_corrupt:
    'is damaged in a part that this needs; restore it from a backup with `tollgate restore`, or move it away to start a new one',
  journal_path_invalid: 'cannot be opened; give the path of a file in a folder that you can write',
  journal_failed: 'could not be used; check its disk and try again',
};

type Trouble = keyof typeof ADVICE | 'not_a_journal';

const BY_SYSTEM_CODE: Partial<Record<string, Trouble>> = {
  ENOSPC: 'disk_full',
  EDQUOT: 'disk_full',
  EFBIG: 'disk_full',
  EACCES: 'journal_read_only',
  EPERM: 'journal_read_only',
  EROFS: 'journal_read_only',
  EEXIST: 'journal_path_invalid',
  EISDIR: 'journal_path_invalid',
  ELOOP: 'journal_path_invalid',
  ENAMETOOLONG: 'journal_path_invalid',
  ENOENT: 'journal_path_invalid',
  ENOTDIR: 'journal_path_invalid',
  ERR_INVALID_ARG_VALUE: 'journal_path_invalid',
};

/** By primary result code: https://sqlite.org/rescode.html */
const BY_SQLITE_CODE: Partial<Record<number, Trouble>> = {
  5: 'journal_locked',
  8: 'journal_read_only',
  11: 'journal_corrupt',
  13: 'disk_full',
  26: 'not_a_journal',
};
const SQLITE_FULL = 13;
const SQLITE_IOERR_WRITE = 778;

/** For errors with no telling code: FTS5's, and those that this adapter raises in SQLite's words. */
const BY_MESSAGE: readonly (readonly [RegExp, Trouble])[] = [
  [/^database is locked$/, 'journal_locked'],
  [/^(database disk image is malformed|malformed database schema)/, 'journal_corrupt'],
  [/^fts5: (corrupt|checksum mismatch|missing row)/, 'journal_corrupt'],
  // FTS5 says these when it cannot read its settings.
  [/^(invalid fts5 file format|vtable constructor failed)/, 'journal_corrupt'],
];

interface DriverError {
  readonly message: string;
  readonly code?: string;
  readonly errcode?: number;
  readonly systemErrno?: number;
}

function troubleOf(error: unknown): Trouble {
  const { message, code = '', errcode = 0, systemErrno } = error as DriverError;
  const [systemCode = code] =
    Object.entries(constants.errno).find(([, errno]) => errno === systemErrno) ?? [];
  return (
    BY_SQLITE_CODE[errcode & 0xff] ??
    BY_SYSTEM_CODE[systemCode] ??
    BY_MESSAGE.find(([pattern]) => pattern.test(message))?.[1] ??
    'journal_failed'
  );
}

export const isDamage = (error: unknown): boolean =>
  (error instanceof PortFailure ? error.code : troubleOf(error)) === 'journal_corrupt';

/** Damage that a write can get past, once `mend` has run in a write of its own. */
export class Mendable extends Error {
  readonly mend: () => void;

  constructor(mend: () => void, cause: unknown) {
    super('database disk image is malformed', { cause });
    this.mend = mend;
  }
}

/** In a write: does the work. If that meets damage, the write is tried again after `mend`. */
export function orMend<Result>(mend: () => void, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw isDamage(error) ? new Mendable(mend, error) : error;
  }
}

/** Words damage that was met among one session's rows. Any other failure stays as it is. */
export function damageTo(sessionId: string, path: string): (error: unknown) => never {
  return (error) => {
    if (!isDamage(error)) throw error;
    const message = `Session ${sessionId} lies in a damaged part of the journal ${path}, so it can be neither read nor erased. Other sessions may be whole. To get it back, or to erase it, first restore it from a backup with \`tollgate restore\`.`;
    const failure = { kind: 'unavailable', code: 'journal_corrupt', message } as const;
    throw new PortFailure({ ...failure, commit: 'not_committed', cause: error });
  };
}

export function isLocked(error: unknown): boolean {
  return troubleOf(error) === 'journal_locked';
}

/**
 * What became of a transaction whose `COMMIT` threw. If a write failed, the log lacks the commit
 * frame. After any other failure, such as of the sync, recovery may still find it whole.
 */
export function dispositionOfFailedCommit(error: unknown): CommitDisposition {
  const { errcode } = error as DriverError;
  // FTS5 meets its damage while it writes its changes out, which comes first.
  const isUnwritten = errcode === SQLITE_FULL || errcode === SQLITE_IOERR_WRITE || isDamage(error);
  return isUnwritten ? 'not_committed' : 'unknown';
}

/** Turns what SQLite or the file system threw into a failure that says what to do. */
export function storageFailure(
  cause: unknown,
  path: string,
  commit: CommitDisposition = 'not_committed',
): PortFailure {
  if (cause instanceof PortFailure) return cause;
  const code = troubleOf(cause);
  if (code === 'not_a_journal') return notAJournal(path);
  const detail = code === 'journal_failed' ? ` (${(cause as Error).message})` : '';
  return new PortFailure({
    kind: code === 'journal_path_invalid' ? 'invalid' : 'unavailable',
    code,
    message: `The journal ${path} ${ADVICE[code]}${detail}.`,
    commit,
    retryable: code === 'journal_locked',
    cause,
  });
}
