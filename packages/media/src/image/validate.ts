import { MIMEType } from 'node:util';
import { TollgateError } from '@tollgate/types';
import { MAX_IMAGE_BYTES, MEBI } from '../limits.ts';
import { checkPixelData } from '../png/pixel-data.ts';
import { readStructure } from '../png/structure.ts';
import { decodeWithSharp } from './sharp.ts';
import { IMAGE_MIME_TYPES, sniffImageType } from './type.ts';
import type { ImageFacts, ImageMimeType } from './type.ts';

/**
 * Proves that `bytes` are a whole image of the stated type, within the limits, or rejects with a
 * `tool_image_*` code. The bytes are not copied, so leave them unchanged until it settles.
 */
export async function validateToolImage(bytes: Uint8Array, mimeType: string): Promise<ImageFacts> {
  const type = screenImage(bytes, mimeType);
  if (type !== 'image/png') return decodeWithSharp(bytes, type);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const structure = await readStructure(file);
  await checkPixelData(structure);
  return { width: structure.header.width, height: structure.header.height, mimeType: type };
}

/**
 * The checks that cost nothing. They come before any copy, and before sharp, which picks its
 * decoder by content and would render an SVG whatever it is called.
 */
export function screenImage(bytes: unknown, mimeType: string): ImageMimeType {
  const stated = supportedType(mimeType);
  if (stated === undefined) {
    throw new TollgateError(
      'tool_image_mime_unsupported',
      `The image's type must be one of ${IMAGE_MIME_TYPES.join(', ')}. Convert it to one of them.`,
    );
  }
  if (!(bytes instanceof Uint8Array) || bytes.length === 0) {
    throw new TollgateError(
      'tool_image_size_invalid',
      'The image has no bytes. Use an image that is not empty, given as a Uint8Array.',
    );
  }
  if (bytes.length > MAX_IMAGE_BYTES) {
    throw new TollgateError(
      'tool_image_size_invalid',
      `The image has ${bytes.length} bytes, over the limit of ${MAX_IMAGE_BYTES / MEBI} MiB. ` +
        'Scale it down or save it as a JPEG, then try again.',
    );
  }
  const found = sniffImageType(bytes);
  if (found === stated) return stated;
  throw new TollgateError(
    stated === 'image/png' ? 'tool_image_png_invalid' : 'tool_image_invalid',
    found === undefined
      ? `The content is not ${stated}, whatever its name says. Convert it to PNG, JPEG, WebP or GIF.`
      : `The content is ${found}, not ${stated}. Give it that type, or a file name to match.`,
  );
}

/** Letter case and parameters, as in a Content-Type header, make no difference. */
function supportedType(mimeType: string): ImageMimeType | undefined {
  try {
    const { essence } = new MIMEType(mimeType);
    return IMAGE_MIME_TYPES.find((type) => type === essence);
  } catch {
    return undefined;
  }
}
