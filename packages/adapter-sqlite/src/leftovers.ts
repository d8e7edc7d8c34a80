// `secure_delete` zeroes a deleted row and the pages that it frees. But when SQLite shares rows out
// among pages anew, it can leave copies in the unallocated middle of a page, and no statement reaches
// those. VACUUM would hold up every writer for as long as it takes to copy the file. So that middle
// is zeroed in the file itself. See "B-tree Pages" in https://sqlite.org/fileformat.html.

import * as fs from 'node:fs';
import { promisify } from 'node:util';
import type { Database } from './database.ts';
import { descriptorOn } from './descriptor.ts';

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

/** Leaves no copy, in the file or its log, of what was deleted before this was called. */
export async function removeLeftovers(database: Database): Promise<void> {
  const { path } = database;
  const layout = database.prepare<Layout>(
    `SELECT page_size, page_count, auto_vacuum
     FROM pragma_page_size, pragma_page_count, pragma_auto_vacuum`,
  );
  const slice = Buffer.alloc(SLICE_BYTES);
  const leftoversInSlice = (bytes: number): ReturnType<typeof leftoversIn> =>
    leftoversIn(slice.subarray(0, bytes), layout.get() as Layout);
  // Only the file is looked at, so it must have every page as the deletions have left it.
  await database.emptyLog();
  // There, a lock belongs to its handle.
  const own = process.platform === 'win32' ? fs.openSync(path, 'r+') : undefined;
  let last = own;
  const borrow = (): number => {
    // The lock and the log would be those of another file.
    database.assertInPlace();
    last = own ?? descriptorOn(database.identity, 'write', last);
    if (last === undefined) throw new Error('/dev/fd does not show it as open');
    return last;
  };
  try {
    for (let position = 0; position < fs.statSync(path).size; position += SLICE_BYTES) {
      // A look without the lock passes over most of the file. A leftover never changes its page.
      const { bytesRead } = await read(borrow(), slice, 0, SLICE_BYTES, position);
      if (leftoversInSlice(bytesRead).length === 0) continue;
      await database.changeFile(() => {
        const descriptor = borrow();
        const bytes = fs.readSync(descriptor, slice, 0, SLICE_BYTES, position);
        for (const { at, length } of leftoversInSlice(bytes)) {
          fs.writeSync(descriptor, ZEROS, 0, length, position + at);
        }
        // A failed write is reported to one sync only. Later, this could take SQLite's report.
        fs.fdatasyncSync(descriptor);
      });
    }
  } finally {
    if (own !== undefined) fs.closeSync(own);
  }
  // Meanwhile a writer may have logged a page with its leftover, and then tidied that page itself.
  await database.emptyLog();
}
