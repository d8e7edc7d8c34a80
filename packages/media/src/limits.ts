import { TollgateError } from '@tollgate/types';

export const MEBI = 1024 * 1024;
export const MAX_IMAGE_BYTES = 10 * MEBI;
export const MAX_SIDE_PIXELS = 32_768;
export const MAX_IMAGE_PIXELS = 64 * MEBI;
export const MAX_EXECUTION_IMAGES = 4;
export const MAX_REQUEST_BYTES = 64 * MEBI;

/** Refuses an image by what its header says, so that none of it has to be decoded. */
export function checkDimensions(width: number, height: number, frames = 1): void {
  const sidesFit = Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_SIDE_PIXELS;
  if (sidesFit && width * height * frames <= MAX_IMAGE_PIXELS) return;
  const animated = frames > 1;
  throw new TollgateError(
    'tool_image_dimensions_invalid',
    `The image is ${width}×${height} pixels${animated ? ` in each of ${frames} frames` : ''}. ` +
      `A side must have 1 to ${MAX_SIDE_PIXELS} pixels, and the whole at most ${MAX_IMAGE_PIXELS}. ` +
      (animated ? 'Scale it down or use a single frame.' : 'Scale or crop it, then try again.'),
  );
}
