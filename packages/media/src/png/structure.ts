import { crc32 } from 'node:zlib';
import { chunkAt, FIELD_BYTES, Pacer, TURN_BYTES } from './chunks.ts';
import type { Chunk } from './chunks.ts';
import { damaged, unsupported } from './faults.ts';
import { readHeader } from './header.ts';
import type { Header } from './header.ts';

export interface Structure {
  readonly header: Header;
  /** The part of the file that the IDAT chunks fill, with their framing. */
  readonly dataChunks: Buffer;
}

const SIGNATURE_BYTES = 8;
const MAX_PALETTE_COLOURS = 256;

/** Checks the bounds, checksum and place of every chunk after the signature. Inflates nothing. */
export async function readStructure(file: Buffer): Promise<Structure> {
  const order = new ChunkOrder(file);
  const pacer = new Pacer();
  for (let offset = SIGNATURE_BYTES; ;) {
    const chunk = chunkAt(file, offset);
    let checksum = 0;
    for (let from = chunk.start + FIELD_BYTES; from < chunk.dataEnd; from += TURN_BYTES) {
      const piece = file.subarray(from, Math.min(from + TURN_BYTES, chunk.dataEnd));
      checksum = crc32(piece, checksum);
      if (pacer.spend(piece.length)) await pacer.pause();
    }
    if (checksum !== file.readUInt32BE(chunk.dataEnd)) {
      throw damaged(`the chunk at byte ${offset} fails its checksum`);
    }
    const structure = order.accept(chunk);
    if (structure) return structure;
    offset = chunk.end;
  }
}

/** The rules on which chunk may follow which. */
class ChunkOrder {
  readonly #file: Buffer;
  #header: Header | undefined;
  #hasPalette = false;
  #data: { start: number; end: number } | undefined;

  constructor(file: Buffer) {
    this.#file = file;
  }

  /** Takes the next chunk, and returns the structure if it was the last. */
  accept(chunk: Chunk): Structure | undefined {
    const type = this.#file.toString('latin1', chunk.start + FIELD_BYTES, chunk.dataStart);
    if (this.#header === undefined) {
      // Apple's iOS tools put this chunk first, and change the pixel format.
      if (type === 'CgBI') throw unsupported('the unknown critical chunk CgBI');
      if (type !== 'IHDR') throw damaged('its first chunk is not IHDR');
      this.#header = readHeader(this.#file.subarray(chunk.dataStart, chunk.dataEnd));
      return undefined;
    }
    if (type === 'IEND') return this.#end(this.#header, chunk);
    if (type === 'IDAT') this.#addData(this.#header, chunk);
    else if (type === 'PLTE') this.#addPalette(this.#header, chunk);
    else if (type === 'IHDR') throw damaged('it has a second IHDR chunk');
    else if (!/^[A-Za-z]{4}$/.test(type)) throw damaged("a chunk's type is not four letters");
    else if (/^[A-Z]/.test(type)) throw unsupported(`the unknown critical chunk ${type}`);
    return undefined;
  }

  #addPalette(header: Header, chunk: Chunk): void {
    if (header.palette === 'forbidden') throw damaged('it is greyscale but has a palette');
    if (this.#hasPalette || this.#data) throw damaged('its palette is repeated or comes too late');
    const colours = (chunk.dataEnd - chunk.dataStart) / 3;
    const mostColours = Math.min(MAX_PALETTE_COLOURS, 2 ** header.bitDepth);
    if (!Number.isInteger(colours) || colours < 1 || colours > mostColours) {
      throw damaged('its palette has an illegal length');
    }
    this.#hasPalette = true;
  }

  #addData(header: Header, { start, end }: Chunk): void {
    if (header.palette === 'required' && !this.#hasPalette) throw damaged('its palette is missing');
    this.#data ??= { start, end: start };
    if (this.#data.end !== start) throw damaged('its IDAT chunks are not consecutive');
    this.#data.end = end;
  }

  #end(header: Header, chunk: Chunk): Structure {
    if (this.#data === undefined) throw damaged('it has no IDAT chunk');
    if (chunk.dataEnd !== chunk.dataStart) throw damaged('its IEND chunk is not empty');
    if (chunk.end !== this.#file.length) throw damaged('there is data after its IEND chunk');
    return { header, dataChunks: this.#file.subarray(this.#data.start, this.#data.end) };
  }
}
