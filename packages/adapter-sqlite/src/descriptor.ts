// Closing a descriptor drops every lock that this process has on the file, SQLite's included. So a
// database's own bytes are reached through a descriptor that is open already, as SQLite's is.
import * as fs from 'node:fs';
import { driver } from './driver.ts';

/** See "The Database Header" in https://sqlite.org/fileformat.html. */
const HEADER_BYTES = 100;
const [WRITE_VERSION_AT, READ_VERSION_AT, WITH_LOG] = [18, 19, 2];

type Access = 'read' | 'write';

export const isSameFile = (one: fs.BigIntStats, other: fs.BigIntStats): boolean =>
  one.dev === other.dev && one.ino === other.ino;

function isOpenOn(file: fs.BigIntStats, descriptor: number, access: Access): boolean {
  try {
    if (!isSameFile(file, fs.fstatSync(descriptor, { bigint: true }))) return false;
    fs.readSync(descriptor, Buffer.alloc(1), 0, 1, 0);
    if (access === 'write') fs.writeSync(descriptor, Buffer.alloc(1), 0, 0, 0);
    return true;
  } catch {
    // It has been closed, or is not for this access.
    return false;
  }
}

/** Its owner may close it, so it holds only until the next `await`. */
export function descriptorOn(
  file: fs.BigIntStats,
  access: Access,
  last?: number,
): number | undefined {
  if (last !== undefined && isOpenOn(file, last, access)) return last;
  const descriptors = fs.existsSync('/dev/fd') ? fs.readdirSync('/dev/fd').map(Number) : [];
  return descriptors.find((descriptor) => isOpenOn(file, descriptor, access));
}

/** What the file itself begins with, whatever its log says. Nothing, if that cannot be read safely. */
export function headerOf(path: string): Buffer | undefined {
  // A connection touches neither the log nor a lock before its first statement.
  const lender = new (driver().DatabaseSync)(path, { readOnly: true });
  // There, a lock belongs to its handle.
  const own = process.platform === 'win32' ? fs.openSync(path, 'r') : undefined;
  try {
    const descriptor = own ?? descriptorOn(fs.statSync(path, { bigint: true }), 'read');
    if (descriptor === undefined) return undefined;
    const header = Buffer.alloc(HEADER_BYTES);
    fs.readSync(descriptor, header, 0, HEADER_BYTES, 0);
    return header;
  } finally {
    if (own !== undefined) fs.closeSync(own);
    lender.close();
  }
}

export const isDatabase = (header: Buffer): boolean =>
  header.toString('latin1').startsWith('SQLite format 3\0');

/** A journal's header says so before its log is first written. A backup's does not. */
export const usesLog = (header: Buffer): boolean =>
  header[WRITE_VERSION_AT] === WITH_LOG && header[READ_VERSION_AT] === WITH_LOG;

export const hasLog = (path: string): boolean =>
  (fs.statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;

/** Whether the log beside a database was written for a file whose place this one has taken. */
export function hasStaleLog(path: string): boolean {
  // In this order, since another process may be opening the file for the first time.
  const header = hasLog(path) ? headerOf(path) : undefined;
  return header !== undefined && isDatabase(header) && !usesLog(header);
}
