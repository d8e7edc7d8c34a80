// `secure_delete` zeroes a deleted row and the pages that it frees. But when SQLite shares rows out
// among pages anew, it can leave copies in the unallocated middle of a page, and no statement reaches
// those. VACUUM would hold up every writer for as long as it takes to copy the file. So that middle
// is zeroed in the file itself. See "B-tree Pages" in https://sqlite.org/fileformat.html.

import * as fs from 'node:fs';
import { promisify } from 'node:util';
import type { Database } from './database.ts';

const MIN_PAUSE_MS = 60_000;
/** A large file is read for at most a twentieth of the time. */
const PAUSE_PER_PASS = 20;
const SLICE_BYTES = 2 * 1024 * 1024;

/** The size of a b-tree page's header, by its first byte. */
const HEADER_BYTES: Readonly<Record<number, number>> = { 2: 12, 5: 12, 10: 8, 13: 8 };
const LAST_POINTER_MAP_TYPE = 5;
const ZEROS = Buffer.alloc(65_536);

const read = promisify(fs.read);

type Layout = [pageBytes: number, pageCount: number, autoVacuum: number];

/** Where these whole pages have something between their cell pointers and their cells. */
function leftoversIn(
  pages: Buffer,
  [pageBytes, pageCount, autoVacuum]: Layout,
): { readonly at: number; readonly length: number }[] {
  // Every other page starts with a page's number, or is a pointer map.
  const ambiguous = Math.max(pageCount >>> 24, autoVacuum ? LAST_POINTER_MAP_TYPE : 0);
  const leftovers = [];
  for (let page = 0; page + pageBytes <= pages.length; page += pageBytes) {
    const type = pages.readUInt8(page);
    const headerBytes = HEADER_BYTES[type];
    if (headerBytes === undefined || type <= ambiguous) continue;
    const start = headerBytes + 2 * pages.readUInt16BE(page + 3);
    const end = pages.readUInt16BE(page + 5) || ZEROS.length;
    if (start >= end || end > pageBytes) continue;
    if (ZEROS.compare(pages, page + start, page + end, start, end) === 0) continue;
    leftovers.push({ at: page + start, length: end - start });
  }
  return leftovers;
}

const isSame = (one: fs.BigIntStats, other: fs.BigIntStats): boolean =>
  one.dev === other.dev && one.ino === other.ino;

function isOpenOn(file: fs.BigIntStats, descriptor: number): boolean {
  try {
    if (!isSame(file, fs.fstatSync(descriptor, { bigint: true }))) return false;
    fs.readSync(descriptor, Buffer.alloc(1), 0, 1, 0);
    fs.writeSync(descriptor, ZEROS, 0, 0, 0);
    return true;
  } catch {
    // It has been closed, or is not for both reading and writing.
    return false;
  }
}

/**
 * A descriptor that is open already, as SQLite's is. Closing one of ours would drop every lock that
 * this process has on the file. Its owner may close it, so it holds only until the next `await`.
 */
function descriptorOn(file: fs.BigIntStats, last: number | undefined): number {
  if (last !== undefined && isOpenOn(file, last)) return last;
  const descriptors = fs.readdirSync('/dev/fd').map(Number);
  const found = descriptors.find((descriptor) => isOpenOn(file, descriptor));
  if (found === undefined) throw new Error('The journal is not open.');
  return found;
}

/**
 * Removes what deleted sessions have left in the file. Automations delete sessions all the time, so
 * a pass starts at once for one deletion, and after a pause for all that follow.
 */
export class Scrubber {
  readonly #database: Database;
  readonly #file: fs.BigIntStats;
  readonly #layout;
  readonly #beforeExit = (): void => void this.finish();
  #pass: Promise<void> | undefined;
  #pause: NodeJS.Timeout | undefined;
  #isDue = false;

  constructor(database: Database) {
    this.#database = database;
    this.#file = fs.statSync(database.path, { bigint: true });
    this.#layout = database.prepare<Layout>(
      `SELECT page_size, page_count, auto_vacuum
       FROM pragma_page_size, pragma_page_count, pragma_auto_vacuum`,
    );
  }

  afterDeletion(): void {
    this.#isDue = true;
    if (!this.#pass && !this.#pause) this.#startIfDue();
    else process.off('beforeExit', this.#beforeExit).once('beforeExit', this.#beforeExit);
  }

  /** Await it before the database closes. */
  async finish(): Promise<void> {
    await this.#pass;
    this.#startIfDue();
    await this.#pass;
    clearTimeout(this.#pause);
  }

  #startIfDue(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    process.off('beforeExit', this.#beforeExit);
    if (!this.#isDue) return;
    this.#isDue = false;
    const start = performance.now();
    this.#pass = this.#scrub()
      // The deletion stands. After a lock or a full disk, the pass is still due.
      .catch(() => void (this.#isDue = true))
      .then(() => {
        const pauseMs = Math.max(MIN_PAUSE_MS, PAUSE_PER_PASS * (performance.now() - start));
        this.#pause = setTimeout(() => this.#startIfDue(), pauseMs).unref();
        this.#pass = undefined;
      });
  }

  async #scrub(): Promise<void> {
    const { path } = this.#database;
    // There, a lock belongs to its handle.
    const own = process.platform === 'win32' ? fs.openSync(path, 'r+') : undefined;
    let last = own;
    const borrow = (): number => {
      // The lock and the log would be those of another file.
      if (!isSame(this.#file, fs.statSync(path, { bigint: true })))
        throw new Error('The journal has been replaced.');
      return own ?? (last = descriptorOn(this.#file, last));
    };
    try {
      const slice = Buffer.alloc(SLICE_BYTES);
      for (let position = 0; position < fs.statSync(path).size; position += SLICE_BYTES) {
        // A look without the lock passes over most of the file. A leftover never changes its page.
        const { bytesRead } = await read(borrow(), slice, 0, SLICE_BYTES, position);
        if (this.#leftoversIn(slice, bytesRead).length === 0) continue;
        await this.#database.changeFile(() => {
          const descriptor = borrow();
          const bytes = fs.readSync(descriptor, slice, 0, SLICE_BYTES, position);
          for (const { at, length } of this.#leftoversIn(slice, bytes)) {
            fs.writeSync(descriptor, ZEROS, 0, length, position + at);
          }
          // A failed write is reported to one sync only. Later, this could take SQLite's report.
          fs.fdatasyncSync(descriptor);
        });
      }
    } finally {
      if (own !== undefined) fs.closeSync(own);
    }
  }

  #leftoversIn(slice: Buffer, bytes: number): ReturnType<typeof leftoversIn> {
    return leftoversIn(slice.subarray(0, bytes), this.#layout.get() as Layout);
  }
}
