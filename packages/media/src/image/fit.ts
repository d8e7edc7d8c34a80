import { TollgateError } from '@tollgate/types';
import { MAX_IMAGE_PIXELS, MEBI } from '../limits.ts';
import { loadSharp, undecodable } from './sharp.ts';
import type { ImageMimeType } from './type.ts';
import { screenImage } from './validate.ts';

// Anthropic's limits are the tightest of the major providers': 2,000 pixels a side once a request
// holds more than 20 images, and 5 MiB an image, counted in base64.
const MODEL_SIDE_PIXELS = 2000;
const MODEL_IMAGE_BYTES = (5 * MEBI * 3) / 4;

const JPEG_QUALITIES = [85, 65, 45];

/**
 * A validated image at a size that the major providers accept: the same bytes if it has at most
 * 2,000 pixels a side and 3.75 MiB, else its first frame, upright and shrunk. One version of sharp
 * always gives the same result, so a prompt cache survives rendering an image again.
 */
export async function fitImageForModel(
  bytes: Uint8Array,
  image: { readonly width: number; readonly height: number; readonly mimeType: string },
): Promise<{ readonly bytes: Uint8Array; readonly mimeType: ImageMimeType }> {
  const mimeType = screenImage(bytes, image.mimeType);
  const sidesFit = Math.max(image.width, image.height) <= MODEL_SIDE_PIXELS;
  if (sidesFit && bytes.length <= MODEL_IMAGE_BYTES) return { bytes, mimeType };

  const smaller = `use an image of at most ${MODEL_SIDE_PIXELS} pixels a side and ${MODEL_IMAGE_BYTES / MEBI} MiB`;
  const sharp = loadSharp('Shrinking this image for the model', smaller);
  const refuse = (cause: unknown): never => {
    throw undecodable(mimeType, cause);
  };
  // A valid PNG can draw a warning, over its colour profile for one.
  const shrunk = sharp(bytes, { failOn: 'error', limitInputPixels: MAX_IMAGE_PIXELS })
    .autoOrient()
    .resize(MODEL_SIDE_PIXELS, MODEL_SIDE_PIXELS, { fit: 'inside', withoutEnlargement: true });

  // PNG keeps small text legible and keeps transparency, so it is preferred for all but photographs.
  if (mimeType !== 'image/jpeg') {
    const png = await shrunk.png().toBuffer().catch(refuse);
    if (png.length <= MODEL_IMAGE_BYTES) return { bytes: png, mimeType: 'image/png' };
  }
  shrunk.flatten({ background: 'white' });
  for (const quality of JPEG_QUALITIES) {
    const jpeg = await shrunk.jpeg({ quality }).toBuffer().catch(refuse);
    if (jpeg.length <= MODEL_IMAGE_BYTES) return { bytes: jpeg, mimeType: 'image/jpeg' };
  }
  throw new TollgateError(
    'tool_image_size_invalid',
    `The image cannot be made small enough for the model: ${smaller}.`,
  );
}
