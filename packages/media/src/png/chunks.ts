import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { damaged } from './faults.ts';

/** A chunk's place: a length and a type from `start`, its data, then a checksum up to `end`. */
export interface Chunk {
  readonly start: number;
  readonly dataStart: number;
  readonly dataEnd: number;
  readonly end: number;
}

export const FIELD_BYTES = 4;

/** The chunk that begins at `start`, once it is known to lie within `file`. */
export function chunkAt(file: Buffer, start: number): Chunk {
  const dataStart = start + 2 * FIELD_BYTES;
  if (dataStart <= file.length) {
    const dataEnd = dataStart + file.readUInt32BE(start);
    const end = dataEnd + FIELD_BYTES;
    if (end <= file.length) return { start, dataStart, dataEnd, end };
  }
  throw damaged('it is cut short');
}

/** The most that is checksummed or copied in one turn of the event loop. */
export const TURN_BYTES = 512 * 1024;

/** Visiting a chunk is charged as this many bytes, or a million empty ones would be free. */
const VISIT_BYTES = 1024;

/** Shares the event loop by counting work, so that it needs no clock. */
export class Pacer {
  #spentBytes = 0;

  /** Records one visit to a chunk, and says whether it is time to `pause`. */
  spend(bytes: number): boolean {
    this.#spentBytes += VISIT_BYTES + bytes;
    return this.#spentBytes >= TURN_BYTES;
  }

  async pause(): Promise<void> {
    this.#spentBytes = 0;
    await nextLoopTurn();
  }
}
