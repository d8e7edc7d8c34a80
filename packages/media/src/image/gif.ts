const SCREEN_FLAGS_AT = 10;
const SCREEN_END = 13;
const FRAME_HEADER_BYTES = 10;
const EXTENSION = 0x21;
const FRAME = 0x2c;
const TRAILER = 0x3b;

/**
 * Whether a GIF's blocks lead to its trailer. sharp cannot tell: it takes an animation that is cut
 * short for one with fewer frames.
 */
export function reachesTrailer(gif: Uint8Array): boolean {
  let offset = SCREEN_END + paletteBytes(gif[SCREEN_FLAGS_AT]);
  while (gif[offset] === EXTENSION || gif[offset] === FRAME) {
    if (gif[offset] === FRAME) {
      offset += FRAME_HEADER_BYTES;
      offset += paletteBytes(gif[offset - 1]);
    } else {
      offset += 1;
    }
    // One byte, a code size or a label, and then runs that each begin with their length.
    offset += 1;
    for (let length = gif[offset]; length; length = gif[offset]) offset += 1 + length;
    offset += 1;
  }
  return gif[offset] === TRAILER;
}

function paletteBytes(flags = 0): number {
  return flags & 0x80 ? 3 * 2 ** ((flags & 0x07) + 1) : 0;
}
