import { checkDimensions } from '../limits.ts';
import { damaged, unsupported } from './faults.ts';

export interface Header {
  readonly width: number;
  readonly height: number;
  readonly bitDepth: number;
  readonly channels: number;
  readonly palette: 'required' | 'optional' | 'forbidden';
  readonly interlaced: boolean;
}

/** Rows of one length, as a range of the inflated data. A row's first byte names its filter. */
export interface Pass {
  readonly start: number;
  readonly end: number;
  readonly rowBytes: number;
}

type ColourType = Pick<Header, 'channels' | 'palette'> & { readonly depths: readonly number[] };

const HEADER_BYTES = 13;

const COLOUR_TYPES: Readonly<Record<number, ColourType>> = {
  0: { channels: 1, palette: 'forbidden', depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, palette: 'optional', depths: [8, 16] },
  3: { channels: 1, palette: 'required', depths: [1, 2, 4, 8] },
  4: { channels: 2, palette: 'forbidden', depths: [8, 16] },
  6: { channels: 4, palette: 'optional', depths: [8, 16] },
};

const WHOLE_GRID = [{ left: 0, top: 0, across: 1, down: 1 }];
const ADAM7_GRIDS = [
  { left: 0, top: 0, across: 8, down: 8 },
  { left: 4, top: 0, across: 8, down: 8 },
  { left: 0, top: 4, across: 4, down: 8 },
  { left: 2, top: 0, across: 4, down: 4 },
  { left: 0, top: 2, across: 2, down: 4 },
  { left: 1, top: 0, across: 2, down: 2 },
  { left: 0, top: 1, across: 1, down: 2 },
];

/** Reads and checks the content of an IHDR chunk. */
export function readHeader(data: Buffer): Header {
  if (data.length !== HEADER_BYTES) throw damaged('its IHDR chunk has the wrong length');
  const width = data.readUInt32BE(0);
  const height = data.readUInt32BE(4);
  checkDimensions(width, height);

  const bitDepth = data.readUInt8(8);
  const colourType = COLOUR_TYPES[data.readUInt8(9)];
  if (!colourType?.depths.includes(bitDepth)) {
    throw damaged('its bit depth and colour type are not a legal pair');
  }
  if (data.readUInt8(10) !== 0) throw unsupported('an unknown compression method');
  if (data.readUInt8(11) !== 0) throw unsupported('an unknown filter method');
  const interlaceMethod = data.readUInt8(12);
  if (interlaceMethod > 1) throw unsupported('an unknown interlace method');

  const { channels, palette } = colourType;
  return { width, height, bitDepth, channels, palette, interlaced: interlaceMethod === 1 };
}

/** The layout that the inflated data must have. A pass without pixels has no bytes at all. */
export function passesOf({ width, height, bitDepth, channels, interlaced }: Header): Pass[] {
  const passes: Pass[] = [];
  let start = 0;
  for (const { left, top, across, down } of interlaced ? ADAM7_GRIDS : WHOLE_GRID) {
    const columns = Math.ceil((width - left) / across);
    const rows = Math.ceil((height - top) / down);
    if (columns <= 0 || rows <= 0) continue;
    const rowBytes = 1 + Math.ceil((columns * channels * bitDepth) / 8);
    const end = start + rows * rowBytes;
    passes.push({ start, end, rowBytes });
    start = end;
  }
  return passes;
}
