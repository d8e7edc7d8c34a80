import { createCipheriv } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import { TollgateError } from '@tollgate/types';

export const MEBI = 1024 * 1024;
export const SVG = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>');

const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');

export function chunk(type, data: Uint8Array | number[] = []) {
  const body = Buffer.concat([Buffer.from(type, 'latin1'), Buffer.from(data)]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

/** By default, 2×2 pixels of 8-bit grey. */
export function ihdr({ width = 2, height = 2, depth = 8, colour = 0, methods = [0, 0, 0] } = {}) {
  return chunk('IHDR', [...uint32(width), ...uint32(height), depth, colour, ...methods]);
}

export const idat = (rows: Uint8Array | number[] = [0, 1, 2, 0, 3, 4]) =>
  chunk('IDAT', deflateSync(Buffer.from(rows)));

export const IEND = chunk('IEND');

export const pngOf = (...chunks) =>
  Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]);

export const PNG = pngOf(ihdr(), idat(), IEND);

export const blankPng = (width, height) =>
  pngOf(
    ihdr({ width, height, depth: 1 }),
    idat(Buffer.alloc(height * (1 + Math.ceil(width / 8)))),
    IEND,
  );

/** A valid 2×2 PNG of exactly `size` bytes. */
export const paddedPng = (size) =>
  pngOf(ihdr(), chunk('paDd', Buffer.alloc(size - PNG.length - 12, 7)), idat(), IEND);

/** The same random bytes on every run. */
export const noise = (size) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size));

/** The code that `action` fails with, or 'passed'. A failure without a code fails the test. */
export async function codeOf(action) {
  try {
    await action();
    return 'passed';
  } catch (error) {
    if (error instanceof TollgateError) return error.code;
    throw error;
  }
}
