import { damaged } from './faults.ts';
import { passesOf } from './header.ts';
import type { Pass } from './header.ts';
import { inflateChunks } from './inflate.ts';
import type { Structure } from './structure.ts';

const LAST_FILTER_TYPE = 4;

/** Checks the inflated length and each row's filter byte, stopping at the first fault. */
export async function checkPixelData({ header, dataChunks }: Structure): Promise<void> {
  const passes = passesOf(header);
  const expectedBytes = Math.max(...passes.map(({ end }) => end));
  let seenBytes = 0;
  await inflateChunks(dataChunks, expectedBytes, (piece) => {
    if (seenBytes + piece.length > expectedBytes) {
      throw damaged('it holds more pixel data than its size allows');
    }
    for (const pass of passes) checkFilters(pass, piece, seenBytes);
    seenBytes += piece.length;
  });
  if (seenBytes < expectedBytes) throw damaged('it holds less pixel data than its size needs');
}

/** Checks the rows of `pass` that begin within `piece`, which stands at `offset` in the data. */
function checkFilters({ start, end, rowBytes }: Pass, piece: Buffer, offset: number): void {
  const rowsBefore = Math.max(0, Math.ceil((offset - start) / rowBytes));
  const stop = Math.min(end, offset + piece.length);
  for (let row = start + rowsBefore * rowBytes; row < stop; row += rowBytes) {
    if (piece.readUInt8(row - offset) > LAST_FILTER_TYPE) {
      throw damaged('a row names an unknown filter');
    }
  }
}
