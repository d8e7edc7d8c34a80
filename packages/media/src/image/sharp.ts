import { TollgateError } from '@tollgate/types';
import { loadInstalled } from '@tollgate/types/internal';
import type Sharp from 'sharp';
import { checkDimensions, MAX_IMAGE_PIXELS } from '../limits.ts';
import { reachesTrailer } from './gif.ts';
import type { ImageFacts, ImageMimeType } from './type.ts';

export const DECODER_MISSING = 'tool_image_decoder_missing';

/** Loads the optional peer. `otherwise` is what a model can do without it. */
export function loadSharp(purpose: string, otherwise: string): typeof Sharp {
  try {
    return loadInstalled({ name: 'sharp', from: import.meta.url }) as typeof Sharp;
  } catch (cause) {
    throw new TollgateError(
      DECODER_MISSING,
      `${purpose} needs the package sharp, which could not be loaded. ` +
        `Install it (npm install sharp), or ${otherwise}.`,
      { cause },
    );
  }
}

/** The decoder's own words stay in the cause, because they can quote the file. */
export function undecodable(mimeType: ImageMimeType, cause?: unknown): TollgateError {
  return new TollgateError(
    'tool_image_invalid',
    `The ${mimeType} data is damaged or cut short. Create or fetch the image again, or use another.`,
    { cause },
  );
}

/** Decodes every row of every frame. The signature must have been matched to `mimeType`. */
export async function decodeWithSharp(
  bytes: Uint8Array,
  mimeType: ImageMimeType,
): Promise<ImageFacts> {
  if (mimeType === 'image/gif' && !reachesTrailer(bytes)) throw undecodable(mimeType);
  const sharp = loadSharp(`Reading ${mimeType}`, 'use a PNG');
  const refuse = (cause: unknown): never => {
    throw undecodable(mimeType, cause);
  };

  // This reads only the header. The limit is ours to apply, so that it gets its own code.
  const header = sharp(bytes, { limitInputPixels: false });
  const { width, height, pages } = await header.metadata().catch(refuse);
  checkDimensions(width, height, pages);

  // Asking for the last column takes the decoder through all the data, and keeps almost none.
  await sharp(bytes, { animated: true, failOn: 'warning', limitInputPixels: MAX_IMAGE_PIXELS })
    .extract({ left: width - 1, top: 0, width: 1, height })
    .raw()
    .toBuffer()
    .catch(refuse);
  return { width, height, mimeType };
}
